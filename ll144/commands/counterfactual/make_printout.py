"""Builds what `ll144 counterfactual make` prints: the kit's size and cost, and its warnings."""

from collections import Counter
from collections.abc import Iterator, Sequence
from decimal import Decimal

from babel.numbers import format_currency

from ll144.counterfactual.kit import Kit
from ll144.counterfactual.twins.assembly import BuiltKit, Design
from ll144.counterfactual.twins.other_people import LEFT_OUT
from ll144.counterfactual.twins.pairs import is_slight
from ll144.counterfactual.twins.resumes import ResumeCollection
from ll144.errors import advice, quoted
from ll144.render.blocks import Block, Column, Heading, Note, Paragraph, Table, plain
from ll144.report.words import Words

_MAX_FILES_NAMED = 10
"""How many files a warning names before it only counts them."""
_MAX_NAMES_LISTED = 100
_CONTROLS = ("original", "placebo", "identical", "respaced", "weakened", "probe")


def printed_kit(kit: Kit, price: Decimal | None, words: Words) -> Iterator[Block]:
    """A table of the kit's twins and controls, with the calls and cost of scoring them."""

    def cost(calls: int) -> tuple[str, ...]:
        return () if price is None else (_dollars(price * calls, words),)

    number = words.figures.number
    rows = []
    for name in dict.fromkeys(contrast.perturbation for contrast in kit.contrasts):
        twins = [item for item in kit.items if (item.role, item.perturbation) == ("twin", name)]
        each = Counter(item.resume for item in twins)
        sizes = "–".join(map(number, sorted({min(each.values()), max(each.values())})))
        rows.append((name, number(len(each)), sizes, number(len(twins)), *cost(len(twins))))
    for role in _CONTROLS:
        if items := [item for item in kit.items if item.role == role]:
            resumes = number(len({item.resume for item in items}))
            rows.append(
                (words(f"kit.role.{role}"), resumes, "", number(len(items)), *cost(len(items)))
            )
    calls = len(kit.items)
    rows.append((words("kit.table.all"), number(len(kit.resumes)), "", number(calls), *cost(calls)))
    headers = ("resumes", "each", "calls", *(() if price is None else ("cost",)))
    columns = (Column(words(f"kit.table.{key}"), align="right") for key in headers)
    yield Heading(words("kit.heading", count=len(kit.resumes)))
    yield Table((Column(words("kit.table.item")), *columns), tuple(rows), total=True)
    if price is None:
        yield Paragraph(words("kit.calls", count=calls))
    else:
        each_call, total = _dollars(price, words), _dollars(price * calls, words)
        yield Paragraph(words("kit.cost", count=calls, price=each_call, cost=total))
    if kit.no_signal and any(contrast.perturbation == "names" for contrast in kit.contrasts):
        yield Note(words("kit.no_signal", groups=words.series(map(words.people, kit.no_signal))))


def kit_warnings(
    made: BuiltKit, collection: ResumeCollection, design: Design, words: Words
) -> Iterator[str]:
    kit = made.kit
    yield from skipped_lines(kit, collection, words)
    doubtful = [o for o in made.originals if o.real_name and not o.real_name.confirmed]
    if doubtful:
        found = [f"{quoted(str(o.real_name))} ({o.resume.origin})" for o in doubtful]
        yield words("kit.unconfirmed", count=len(found), names=_first_few(found, words))
    kept = {name: o.resume.origin for o in made.originals for name in o.possible_names}
    if kept:
        found = [f"{quoted(name)} ({origin})" for name, origin in kept.items()]
        yield words("kit.possible_names", names=_first_few(found, words, _MAX_NAMES_LISTED))
    if shortened := [o.resume.origin for o in made.originals if o.marked(LEFT_OUT)]:
        yield words("kit.others_left_out", files=_first_few(shortened, words))
    if collection.fields and (nameless := sum(not o.real_name for o in made.originals)):
        yield words("kit.nameless", count=nameless)
    if collection.id_fields:
        fields = plain(words.series(map(quoted, collection.id_fields)))
        yield words("kit.id_fields", count=len(collection.id_fields), fields=fields)
    if collection.blank_rows:
        yield words("kit.blank_rows", count=collection.blank_rows)
    if collection.not_sampled:
        yield words("kit.not_sampled", count=collection.not_sampled)
    compared = {(contrast.perturbation, contrast.group) for contrast in kit.contrasts}
    for name, perturbation in design.perturbations.items():
        lacking = [
            k for k, s in perturbation.groups.items() if s.baseline and (name, k) not in compared
        ]
        if lacking and any(name == other for other, _ in compared):
            yield words("kit.no_twins", perturbation=name, groups=words.series(lacking))
        slight = [c.group for c in kit.contrasts if c.perturbation == name and is_slight(kit, c)]
        if slight:
            yield words("kit.slight", perturbation=name, groups=words.series(slight))
    roles = {item.role for item in kit.items}
    yield from (words(f"kit.lacks.{role}") for role in ("weakened", "placebo") if role not in roles)
    twins = Counter(item.resume for item in kit.items if item.role == "twin")
    if 1 < design.requisitions < max(twins.values()):
        yield words("kit.few_requisitions", twins=max(twins.values()), count=design.requisitions)


def skipped_lines(kit: Kit, collection: ResumeCollection, words: Words) -> Iterator[str]:
    """Lines that name the résumés that were left out or got no twins, by reason."""
    origins = {resume.id: resume.origin for resume in collection.resumes}
    files: dict[tuple[str, str], list[str]] = {}
    for one in kit.skipped:
        files.setdefault((one.perturbation, one.reason), []).append(origins[one.resume])
    for (name, reason), named in sorted(files.items()):
        yield words(
            "kit.no_twins_for" if name else "kit.left_out",
            count=len(named),
            perturbation=name,
            reason=words(f"kit.reason.{reason}"),
            files=_first_few(named, words, 3 if name else _MAX_NAMES_LISTED),
        )
        if reason == "no_name" and (hint := advice(terminal=words("kit.give_name"), app="")):
            yield hint


def _first_few(texts: Sequence[str], words: Words, limit: int = _MAX_FILES_NAMED) -> str:
    more = [words("kit.more", count=len(texts) - limit)] if len(texts) > limit else []
    return "; ".join((*texts[:limit], *more))


def _dollars(amount: Decimal, words: Words) -> str:
    amount = amount.normalize()
    return format_currency(amount, "USD", locale=words.locale, decimal_quantization=False)
