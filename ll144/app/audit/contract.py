"""The Contract page: what was read in the contract, for the buyer to confirm. It needs no data."""

from collections.abc import Iterator
from dataclasses import replace
from secrets import token_hex
from typing import Any

from flask import abort, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from ll144 import law
from ll144.app.audit.current import Audit
from ll144.app.audit.saving import AUTOSAVE, as_text, edit, plain_value, put_each
from ll144.app.audit.steps import CONTRACT, TERMS
from ll144.app.blocks import shown
from ll144.app.forms import YES, Field, FieldError, Form, Kind, Option, Value, number
from ll144.app.uploads import chosen_files
from ll144.commands.warranty.contract import read_files, review_file
from ll144.commands.workspace.config_file import ConfigFile
from ll144.commands.workspace.contract_files import held_contract, received, store_contract
from ll144.config.editing import Settings, put
from ll144.config.warranty import PERIOD_MONTHS, Warranty
from ll144.errors import Error, InputError, together
from ll144.report.words import Words
from ll144.results.contract import ContractReading, PointReading, ProposedTerm
from ll144.warranty.report.contract_reading import (
    amendment_texts,
    passage_blocks,
    source_text,
    summary_blocks,
    value_text,
)

_USE_TERMS = "use_terms"
_KINDS: dict[type, Kind] = {bool: "checkbox", int: "number", float: "number", tuple: "checkboxes"}
_KINDS_BY_KEY: dict[str, Kind] = {"clause": "text", "text": "prose", "period": "select"}


def contract(key: str) -> ResponseReturnValue:
    audit = Audit.open(key, CONTRACT)
    if "remove" in request.args:
        return _remove(audit)
    if request.method == "POST" and request.mimetype == "multipart/form-data":
        _add(audit)
        return redirect(url_for(CONTRACT.view), 303)
    try:
        reading, problem = _reading(audit), ""
    except InputError as error:  # A file that was put into the folder by hand.
        reading, problem = read_files(()), str(error)
    form = edit(audit, lambda: _fields(audit, reading), _apply)
    if form.is_saved:
        if "stay" not in request.form:
            return redirect(url_for(TERMS.view), 303)
        flash("Saved. The review now has your answers.")
        return redirect(url_for(CONTRACT.view), 303)
    words, terms = audit.words, audit.config.warranty
    return audit.page(
        "contract",
        form.status,
        form=form,
        files=held_contract(audit.file),
        problem=problem,
        reading=reading,
        summary=shown(summary_blocks(reading, terms, words), "Summary"),
        passages={
            point.item: shown(passage_blocks(point, reading, words), "Passages")
            for point in reading.points
        },
        is_answered=bool(terms and any(answer != "unknown" for _, answer in terms.contract)),
        amended={t.key for t in reading.terms if t.amended_by},
        differing={t.key for t in reading.terms if _differs(t, form)},
    )


def _version(file: ConfigFile) -> str:
    return str([file.stamp(path) for path in held_contract(file)])


def _reading(audit: Audit) -> ContractReading:
    paths = held_contract(audit.file)
    return audit.computed("contract", _version(audit.file), lambda: read_files(paths))


def review_download(audit: Audit, name: str) -> bytes:
    audit.step = CONTRACT
    file, reading = audit.file, _reading(audit)
    version = f"{file.version()} {_version(file)}"
    return audit.computed(name, version, lambda: review_file(name, reading, file.confined()))


def _add(audit: Audit) -> None:
    uploads = [received(one.filename or "", one.stream) for one in chosen_files()]
    if not uploads:
        flash("Choose the contract first.", "problem")
        return
    file = audit.file

    def store() -> None:
        errors = []
        while uploads:
            try:
                store_contract(file, *uploads.pop(0))
            except Error as error:
                errors.append(error)
        if errors:
            raise together(errors)

    audit.act(("add to contract", token_hex(8)), "new", store)


def _remove(audit: Audit) -> ResponseReturnValue:
    back = url_for(CONTRACT.view)
    held = {path.name: path for path in held_contract(audit.file)}
    path = held.get(request.args["remove"]) or abort(redirect(back, 303))
    if request.method != "POST":
        return render_template(
            "confirm.html",
            title=f"Remove “{path.name}” from this review?",
            message="It goes to the bin, from which you can restore it. The answers and terms that "
            "you have confirmed stay as they are.",
            back=back,
        )
    audit.file.workspace.move_to_bin(path)
    flash(f"“{path.name}” is removed.")
    return redirect(back, 303)


def _fields(audit: Audit, reading: ContractReading) -> Iterator[Field]:
    terms, words = audit.config.warranty or Warranty(), audit.words
    for point in reading.points:
        yield _point_field(point, terms, words)
    for term in reading.terms:
        yield _term_field(term, reading, terms, words)
    stated = {term.key for term in reading.terms}
    if "periods_in_a_row" in stated and "period" not in stated:
        yield _field("period", "select", terms, words)
    if reading.terms and not _is_confirmed(terms):
        yield Field(
            _USE_TERMS, "I have checked these terms against the contract. Use them.", "checkbox"
        )


def _is_confirmed(terms: Warranty) -> bool:
    return bool(terms.text or terms.clause)


def _point_field(point: PointReading, terms: Warranty, words: Words) -> Field:
    answers = {"present": "Yes", "absent": "No", "unknown": "Not sure yet"}
    hints: dict[str, str] = {point.suggested: "As the passages suggest", "unknown": ""}
    name = words(f"warranty.item.{point.item}.name")
    return Field(
        f"warranty.contract.{point.item}",
        f"Does the contract have this: {name[0].lower()}{name[1:]}?",
        "radios",
        getattr(terms.contract, point.item),
        [Option(answer, label, hints.get(answer, "")) for answer, label in answers.items()],
        path=("warranty", "contract", point.item),
    )


def _field(key: str, kind: Kind, terms: Warranty, words: Words) -> Field:
    saved = _as_value(terms.covered if key == "groups" else getattr(terms, key), kind)
    periods = [Option(one, value_text("period", one, words)) for one in PERIOD_MONTHS]
    options = [Option("", "All of the data together"), *periods] if key == "period" else []
    label = words(f"contract.term.{key}")
    return Field(f"warranty.{key}", label, kind, saved, options, path=("warranty", key))


def _term_field(
    term: ProposedTerm, reading: ContractReading, terms: Warranty, words: Words
) -> Field:
    first = term.values[0].value
    kind = _KINDS_BY_KEY.get(term.key) or _KINDS.get(type(first), "date")
    sources = " or ".join(source_text(one, reading, words) for one in term.values)
    lead = "The contract gives more than one, so choose:" if term.value is None else "From"
    hint = f"{lead} {sources}."
    if amended := amendment_texts(term, reading, words):
        hint = " ".join((f"Enter what now applies. Read from {sources}.", *amended))
    field = replace(_field(term.key, kind, terms, words), hint=hint)
    if isinstance(first, tuple):
        names = dict.fromkeys((*law.TABLES, *first, *terms.covered))
        field = replace(field, options=[Option(n, _capitalized(words.table(n))) for n in names])
    # What the buyer has already confirmed or set is never replaced by a proposal.
    if _is_confirmed(terms) or (term.key in terms.model_fields_set and field.saved):
        return field
    return replace(field, proposed=_as_value(term.value, kind))


def _capitalized(text: str) -> str:
    return text[:1].upper() + text[1:]


def _as_value(value: Any, kind: Kind) -> Value:
    return value if isinstance(value, tuple) else as_text(value, kind)


def _differs(term: ProposedTerm, form: Form) -> bool:
    """Whether a term that is in use is none of those that the contract gives."""
    field = form[f"warranty.{term.key}"]
    given = {field.fingerprint(_as_value(one.value, field.kind)) for one in term.values}
    return (
        not term.amended_by
        and field.proposed is None
        and field.fingerprint(field.saved) not in given
    )


def _apply(settings: Settings, form: Form) -> None:
    """Proposed terms are saved only with the tick that confirms them."""
    terms = [one for one in form.fields if len(one.path) == 2]
    is_used = _USE_TERMS not in form or form.value(_USE_TERMS) == YES
    has_none = form.value("warranty.contract.warranty") == "absent"
    if has_none and is_used and any(form.value(one.name) for one in terms if one.kind == "prose"):
        raise FieldError(
            "warranty.contract.warranty",
            "You answered that there is no warranty, but its terms are to be used. Change this "
            "answer, or leave the terms unconfirmed and blank.",
        )
    if AUTOSAVE in request.form:  # The page sends only the answers to the points.
        put_each(settings, form)
        return
    for one in terms:
        value = form.value(one.name)
        shown_first = one.saved if one.proposed is None else one.proposed
        if not is_used and one.fingerprint(value) != one.fingerprint(shown_first):
            raise FieldError(_USE_TERMS, "You corrected a term. Tick this to keep the correction.")
    if is_used:
        _check_terms(form)
    for name in form.typed:
        if form[name].path and (is_used or form[name] not in terms):
            put(settings, form[name].path, plain_value(form, name))
    if is_used and "warranty.floor" in form:
        # Written even where it is the default, since a stated floor is what marks terms confirmed.
        put(settings, ("warranty", "floor"), plain_value(form, "warranty.floor"))


def _check_terms(form: Form) -> None:
    floor, run, period = (f"warranty.{key}" for key in ("floor", "periods_in_a_row", "period"))
    if floor in form and not 0 < (number(form, floor) or 0) <= 1:
        raise FieldError(floor, "Enter a number above 0 and up to 1. For 80%, enter 0.8.")
    if run in form and (number(form, run) or 1) > 1 and not form.value(period):
        raise FieldError(period, "Choose the period, since a breach takes several in a row.")
