"""The pages for making matched twins: the résumés and their names, the signs, and each pair."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any, cast

from flask import abort, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from ll144.app.audit.current import Audit
from ll144.app.audit.steps import RESULTS
from ll144.app.blocks import shown
from ll144.app.forms import YES, Field, Form, Option, digest
from ll144.app.state import app_state
from ll144.app.uploads import chosen_files
from ll144.app.worker import Job, JobKey
from ll144.commands.counterfactual.analyze import ANALYSIS_FILE
from ll144.commands.counterfactual.make import NameCheck
from ll144.commands.workspace import twins
from ll144.commands.workspace.twin_scores import in_appendix, with_result
from ll144.commands.workspace.twins import TwinTest
from ll144.counterfactual.effects import regraded
from ll144.counterfactual.evidence import read_analysis
from ll144.counterfactual.kit import KIT_FILE, Kit, read_kit
from ll144.counterfactual.report.findings import finding
from ll144.counterfactual.report.formatting import AnalysisFormatter, family_name, is_toy
from ll144.counterfactual.twins.catalog import load_catalog
from ll144.counterfactual.twins.files import FileType
from ll144.counterfactual.twins.pairs import twin_pairs
from ll144.errors import Error, counted, listed
from ll144.render.blocks import Paragraph
from ll144.report.words import joined
from ll144.results.counterfactual import FEWEST_RESUMES

_USUAL_SIGNS = ("names", "stated_sex", "stated_race", "clubs")
"""Those that every résumé can carry, of the categories that the law names."""
_MOST_POSTINGS = 50
_URGENCY = ("needed", "unusable", "unconfirmed", "none", "found")


def to(view: str, **values: Any) -> ResponseReturnValue:
    return redirect(url_for(f"audit.{view}", **values), 303)


def named_test(audit: Audit) -> TwinTest:
    """The test that the address names. Its number is only compared, never opened."""
    tests = {str(test.number): test for test in twins.twin_tests(audit.file)}
    overview = redirect(url_for("audit.twins.overview"), 303)
    return tests.get(request.args.get("test", "")) or abort(overview)


def kit_of(test: TwinTest) -> Kit:
    return _read_kit(test.kit_path, str(test.file.stamp(test.kit_path)))


@lru_cache(maxsize=1)
def _read_kit(path: Path, stamp: str) -> Kit:
    return read_kit(path)


def run_key(test: TwinTest) -> JobKey:
    """Stands for the calls to an endpoint for this very kit, and no later one of its number."""
    return test.file.folder, str(test.file.stamp(test.folder / KIT_FILE))


def running(test: TwinTest) -> Job | None:
    job = app_state().caller.latest(run_key(test))
    return job if job and not job.finished.is_set() else None


def overview(key: str) -> ResponseReturnValue:
    audit = Audit.open(key, RESULTS)
    named = {audit.file.relative(path): path for path in in_appendix(audit.file)}
    entries = []
    for test in twins.twin_tests(audit.file):
        path = named.pop(audit.file.relative(test.folder / ANALYSIS_FILE), None)
        entries.append({"test": test, "running": running(test), **_result(audit, path)})
    entries += ({"test": None, "name": name, **_result(audit, p)} for name, p in named.items())
    return audit.page("twins/overview", entries=entries)


def _result(audit: Audit, path: Path | None) -> dict[str, object]:
    """What the appendix says of the analysis at `path`, or why it cannot."""
    said: dict[str, object] = {"finding": "", "problem": "", "toy": False}
    try:
        if path:
            analysis = regraded(read_analysis(twins.confined(audit.file, path)))
            text = joined(finding(AnalysisFormatter(analysis, audit.words), brief=True))
            said |= {"finding": shown([Paragraph(text)], ""), "toy": is_toy(analysis)}
    except Error as error:
        said["problem"] = str(error)
    return said


def _checks(audit: Audit) -> list[NameCheck]:
    file = audit.file
    checks = audit.computed("names", twins.resumes_version(file), lambda: twins.names_found(file))
    return sorted(checks, key=lambda one: _URGENCY.index(one.status))


def resumes(key: str) -> ResponseReturnValue:
    audit = Audit.open(key, RESULTS)
    if request.method == "POST" and "names" not in request.form:
        _add(audit)
        return to("twins.resumes")
    checks = _checks(audit)
    with app_state().saving:
        answers = twins.read_answers(audit.file)
        names = dict(answers.names)
        form = Form([*_name_fields(checks, names), *_detail_fields(checks, answers.hidden)])
        if request.method == "POST":
            form.receive(request.form, {})
            if not form.errors:
                details = (*form.text("details").splitlines(), *form.value("people"))
                hidden = tuple(dict.fromkeys(filter(None, map(str.strip, details))))
                names = _with_typed(names, checks, form)
                twins.save_answers(audit.file, names=names, hidden=hidden)
                return to("twins.resumes", saved=1)
    needed = sum(one.status == "needed" for one in checks)
    absent = [one for one in answers.hidden if not any(one in check.hidden for check in checks)]
    if "saved" in request.args and checks and not (needed or absent or request.method == "POST"):
        return to("twins.make")
    return audit.page(
        "twins/resumes",
        form.status,
        form=form,
        checks=[(Path(one.file).name, one) for one in checks],
        needed=needed,
        absent=listed(absent, 5) if absent else "",
        accept=",".join(twins.DOCUMENTS),
    )


def _add(audit: Audit) -> None:
    uploads = chosen_files()
    held, problems = [], [] if uploads else ["Choose a file first."]
    for upload in uploads:
        try:
            with app_state().saving:
                if not twins.store_resume(audit.file, upload.filename or "", upload.stream):
                    held.append(upload.filename or "")
        except Error as error:
            problems.append(str(error))
    if problems:
        more = [f"{counted(len(problems) - 3, 'more file')} could not be added."]
        flash("\n".join(problems[:3] + more * (len(problems) > 3)), "problem")
    if held:
        flash(f"Already here, so not added again: {listed(held, 5)}.")


def _name_fields(checks: Sequence[NameCheck], names: dict[str, str]) -> Iterator[Field]:
    for check in checks:
        file = Path(check.file).name
        yield Field(f"name-{digest(file)}", f"Name in {file}", "text", names.get(file, check.name))
        yield Field(
            f"none-{digest(file)}", "It has no name", "checkbox", YES * (names.get(file) == "")
        )


def _detail_fields(checks: Sequence[NameCheck], hidden: Sequence[str]) -> Iterator[Field]:
    people = {
        words: Option(words, words, f"{Path(check.file).name}: {around}")
        for check in checks
        for words, around in check.possible_names
    }
    yield Field(
        "people",
        "Which of these are people?",
        "checkboxes",
        (),
        list(people.values()),
        "A person gets a made-up name. Leave firms, places and products unchecked, and they stay.",
    )
    yield Field(
        "details",
        "Other names or details to hide",
        "prose",
        "\n".join(hidden),
        hint="One on each line, as the résumé spells it. A name is made up, and anything else is "
        "taken out. Addresses, phone numbers and links are replaced already.",
    )


def _with_typed(names: dict[str, str], checks: Sequence[NameCheck], form: Form) -> dict[str, str]:
    for file in (Path(check.file).name for check in checks):
        name, none = (f"{field}-{digest(file)}" for field in ("name", "none"))
        if form.typed.get(name):
            names[file] = form.text(name)
        elif form.value(none):
            names[file] = ""
        elif name in form.typed or none in form.typed:
            names.pop(file, None)
    return names


def make(key: str) -> ResponseReturnValue:
    audit = Audit.open(key, RESULTS)
    checks, test = _checks(audit), twins.next_test(audit.file)
    if not checks or (request.method != "POST" and checks[0].status == "needed"):
        return to("twins.resumes")
    form = Form(list(_kit_fields(audit)))
    if request.method == "POST":
        if (number := request.form.get("number", "")) != str(test.number):
            return to("twin_scores.test", test=number)  # The button was pressed twice.
        form.receive(request.form, {})
        postings = form.text("postings")
        if not form.value("signs"):
            form.errors["signs"] = "Choose one or more."
        if postings not in map(str, range(1, _MOST_POSTINGS + 1)):
            form.errors["postings"] = f"Enter a whole number from 1 to {_MOST_POSTINGS}."
        if not form.errors:
            signs = tuple(form.value("signs"))
            kind = cast(FileType, form.text("format") or "same")
            audit.act(
                ("twins", test.number),
                "new",
                lambda: twins.make_test(test, signs, kind, int(postings)),
            )
            return to("twin_scores.test", test=test.number)
    usable = sum(one.status != "unusable" for one in checks)
    context = {"usable": usable, "fewest": FEWEST_RESUMES, "number": test.number}
    return audit.page("twins/make", form.status, form=form, **context)


def _kit_fields(audit: Audit) -> Iterator[Field]:
    signs = [
        Option(
            name, family_name(name, audit.words), "; ".join(g.label for g in one.groups.values())
        )
        for name, one in load_catalog().perturbations.items()
    ]
    signs.sort(key=lambda sign: (sign.value != "names", sign.value not in _USUAL_SIGNS, sign.label))
    yield Field(
        "signs",
        "Which signs of identity should the twins differ in?",
        "checkboxes",
        _USUAL_SIGNS,
        signs,
        "Each is tested apart, with about one submission for each résumé and group. The result "
        "says nothing about a sign that you leave out.",
    )
    formats = (
        Option("same", "Word for a Word résumé, with its layout, and plain text for the others"),
        Option("docx", "Word files for all"),
        Option("txt", "Plain text for all"),
    )
    yield Field("format", "If they are submitted by hand, in what form?", "radios", "same", formats)
    yield Field(
        "postings",
        "Job postings to spread them over",
        "number",
        "1",
        hint="A tool may take twins in one posting for duplicates. The postings must be alike.",
    )


def pairs(key: str) -> ResponseReturnValue:
    audit = Audit.open(key, RESULTS)
    test = named_test(audit)
    every = twin_pairs(kit_of(test))
    if not every:
        return to("twin_scores.test", test=test.number)
    resumes = list(dict.fromkeys(pair.twin.resume for pair in every))
    resume = asked if (asked := request.args.get("resume", "")) in resumes else resumes[0]
    own = [at for at, pair in enumerate(every) if pair.twin.resume == resume]
    keys = {at: f"{every[at].group.perturbation} {every[at].group.key}" for at in own}
    wanted = (at for at in own if request.args.get("pair") in (keys[at], every[at].twin.id))
    at, files = next(wanted, own[0]), twins.resume_names(test)
    comparisons = {
        keys[one]: Option(
            keys[one], group.label, group=family_name(group.perturbation, audit.words)
        )
        for one in own
        for group in [every[one].group]
    }
    return audit.page(
        "twins/pairs",
        test=test,
        every=every,
        at=at,
        sign=family_name(every[at].group.perturbation, audit.words),
        choices=[
            Field(
                "resume",
                "Résumé",
                "select",
                resume,
                [Option(one, files.get(one, one)) for one in resumes],
            ),
            Field(
                "pair",
                "Twin",
                "select",
                keys[at],
                [one._replace(label=f"{one.group}: {one.label}") for one in comparisons.values()],
            ),
        ],
    )


def remove(key: str) -> ResponseReturnValue:
    """Remove a résumé, a test with its result, or a result that was made outside the app."""
    audit = Audit.open(key, RESULTS)
    if "resume" in request.args:
        return _remove_resume(audit)
    test = named_test(audit) if "test" in request.args else None
    named = {audit.file.relative(path): path for path in in_appendix(audit.file)}
    path = test.folder / ANALYSIS_FILE if test else named.get(request.args.get("result", ""))
    if path is None:
        return to("twins.overview")
    if test and running(test):
        flash("This test is being scored. Cancel that first.", "problem")
        return to("twin_scores.test", test=test.number)
    if request.method != "POST":
        where = "Its twins and scores go to the bin." if test else "Its file stays where it is."
        return render_template(
            "confirm.html",
            title=f"Remove test {test.number}?" if test else f"Remove “{path.name}”?",
            message=f"The appendix will not show its result. {where} A test that found an effect "
            "is evidence, so do not remove it for that reason.",
            back=url_for("audit.twins.overview"),
        )
    with app_state().saving:
        audit.save(with_result(audit.reload(), path, shown=False))
        if test:
            audit.memory.last_change = None
            audit.file.workspace.move_to_bin(test.folder)
    flash("The test is removed.")
    return to("twins.overview")


def _remove_resume(audit: Audit) -> ResponseReturnValue:
    files = {path.name: path for path in twins.resume_files(audit.file)}
    if (path := files.get(request.args["resume"])) and request.method != "POST":
        return render_template(
            "confirm.html",
            title=f"Remove “{path.name}”?",
            message="It goes to the bin. Twins that were made from it already stay in their test.",
            back=url_for("audit.twins.resumes"),
        )
    if path:
        with app_state().saving:
            twins.remove_resume(audit.file, path)
    return to("twins.resumes")
