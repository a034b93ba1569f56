"""Builds a buyer's documents: a check of each vendor's audit, and the vendors side by side."""

from collections.abc import Iterator, Sequence
from datetime import date

from ll144 import law
from ll144.commands.check.report import (
    evidence_text,
    finding_blocks,
    finding_text,
    measure_title,
    people_named,
    ratio_text,
    reference_text,
    table_blocks,
    verdicts,
)
from ll144.commands.check.results import Check, PlacedRow, VendorCheck
from ll144.render.blocks import (
    Block,
    Bullets,
    Callout,
    Cell,
    Column,
    Document,
    Facts,
    Heading,
    Note,
    Paragraph,
    Span,
    Table,
    Text,
    Title,
    Tone,
)
from ll144.report.words import Words, joined

_ABREAST = 4
_MOST_ASKED = 4
_MUCH_UNKNOWN = 0.2
_SOON_MONTHS = 9


def document(title: str, blocks: Sequence[Block], today: date, words: Words) -> Document:
    footer = words("check.document.footer", title=title, date=today)
    return Document(
        title, "", today, "en-US", footer, words.sentences["common.page"], "", tuple(blocks)
    )


def vendor_document(vendor: VendorCheck, today: date, words: Words) -> Document:
    subtitle = words("check.document.subtitle", file=vendor.check.file, date=today)
    title = Title(words("check.document.kicker"), vendor.name, subtitle)
    blocks = [title, *vendor_blocks(vendor, words)]
    return document(words("check.title", file=vendor.name), blocks, today, words)


def comparison_document(vendors: Sequence[VendorCheck], today: date, words: Words) -> Document:
    name = words("check.compare.title")
    title = Title(words("check.document.kicker"), name, words("check.compare.subtitle", date=today))
    return document(name, [title, *comparison_blocks(vendors, words)], today, words)


def vendor_blocks(vendor: VendorCheck, words: Words) -> Iterator[Block]:
    check = vendor.check
    yield Callout(words("check.document.verdict"), tuple(verdicts(check, words)), _tone(check))
    if check.measures:
        yield Facts(tuple(_facts(vendor, words).items()))
    yield from finding_blocks(check, words, lines=not check.document)
    if asked := tuple(questions(vendor, words)):
        yield Heading(words("check.ask.heading"))
        yield Bullets(asked)
    if check.measures:
        yield Heading(words("check.document.tables"))
        yield from table_blocks(check, words, level=2)
    yield Note(words("check.verdict.limits_read" if check.document else "check.verdict.limits"))


def comparison_blocks(vendors: Sequence[VendorCheck], words: Words) -> Iterator[Block]:
    yield Callout(words("check.compare.no_ranking"), (words("check.compare.pools"),), "caution")
    count = -(-len(vendors) // _ABREAST)
    size = -(-len(vendors) // count)
    for start in range(0, len(vendors), size):
        some = vendors[start : start + size]
        columns = [_facts(one, words) | _lowest(one.check, words) for one in some]
        rows: list[tuple[Cell, ...]] = [
            (label, *(one[label] for one in columns)) for label in columns[0]
        ]
        head = Column(words("check.compare.vendor"), 0.75)
        yield Table((head, *(Column(one.name) for one in some)), tuple(rows))
    yield Note(words("check.compare.note"))
    yield Heading(words("check.ask.each"))
    for vendor in vendors:
        yield Heading(vendor.name, 2)
        asked = tuple(questions(vendor, words))
        yield Bullets(asked) if asked else Paragraph(words("check.ask.none_yet"))


def _tone(check: Check) -> Tone:
    if check.failed or any(one.is_strong for one in check.below):
        return "alert"
    return "caution" if check.unsettled or check.possible_dates or check.below else "plain"


def _toned(text: str, tone: Tone) -> Text:
    return (Span(text, tone == "alert", tone),)


def _facts(vendor: VendorCheck, words: Words) -> dict[str, Text]:
    check, overview, figures = vendor.check, vendor.overview, words.figures
    read = check.document
    state = "not_given" if not read else "not_stated" if read.confirmed else "not_found"
    state = state if check.measures else "unread"
    lacking = _toned(words(f"check.fact.{state}"), "caution")
    facts: dict[str, Text] = dict.fromkeys(("date", "kind", "people", "unknown"), lacking)
    if validity := check.validity:
        key = "check.fact.lapsed" if validity.lapsed else "check.fact.age"
        age = words(key, date=validity.audit_date, count=overview.months_old or 0)
        facts["date"] = _toned(age, "alert" if validity.lapsed else "plain")
    elif check.possible_dates:
        facts["date"] = _toned(words("check.fact.which_date"), "caution")
    if read and read.data_kind:
        facts["kind"] = words(f"check.kind.{read.data_kind}")
    if overview.people:
        key = "check.fact.largest" if overview.parts > 1 else "check.fact.count"
        facts["people"] = words(key, people=overview.people, parts=overview.parts)
    if overview.unknown is not None:
        share = figures.percent(overview.unknown_share)
        facts["unknown"] = words("check.fact.share", share=share, people=overview.unknown)
    facts["complete"] = _completeness(check, words)
    if not check.measures or (read and read.doubts):
        facts["adds_up"] = _toned(words("check.fact.unread"), "caution")
    elif count := check.discrepancies - len(check.absent):
        facts["adds_up"] = _toned(words("check.fact.wrong", count=count), "alert")
    elif any(one.code == "totals_differ" for part in check.measures for one in part.remarks):
        facts["adds_up"] = _toned(words("check.fact.totals_differ"), "caution")
    else:
        facts["adds_up"] = words("check.fact.yes")
    facts["read"] = words(
        "check.fact." + ("typed" if not read else "confirmed" if read.confirmed else "unconfirmed")
    )
    if not check.measures:
        facts["read"] = lacking
    return {words(f"check.label.{key}"): value for key, value in facts.items()}


def _completeness(check: Check, words: Words) -> Text:
    if check.complete:
        return words("check.fact.yes" if check.document else "check.fact.tables_only")
    if not check.measures:
        return _toned(words("check.fact.unread"), "caution")
    findings = [*check.absent, *(one for part in check.measures for one in part.not_found or ())]
    names = [
        words(f"check.lack.{one.code}", table=words.table(one.table or "").lower())
        for one in findings
    ]
    names += [words(f"check.item_name.{item}") for item in check.lacking]
    if not names:
        return _toned(words("check.fact.unread"), "caution")
    key, tone = ("absent", "alert") if check.complete is False else ("unfound", "caution")
    text = words(f"check.fact.{key}", items=words.series(dict.fromkeys(names)))
    return _toned(text, "alert" if tone == "alert" else "caution")


def _lowest(check: Check, words: Words) -> dict[str, Text]:
    """Each table's lowest ratio, and its clearest gap too if that is another."""
    cells: dict[str, Text] = {}
    for table in law.TABLES:
        rows = [one for one in check.ratios if one.table == table]
        shown = dict.fromkeys([*rows[:1], *[one for one in rows if one.is_strong][:1]])
        spans = [span for one in shown for span in (Span("\n"), *_ratio(one, check, words))]
        cells[words(f"check.label.{table}")] = tuple(spans[1:]) or words("check.fact.no_ratio")
    return cells


def _ratio(placed: PlacedRow, check: Check, words: Words) -> tuple[Span, ...]:
    row = placed.row
    lines: list[Text] = [
        words.rich(
            "check.fact.ratio", ratio=ratio_text(row, words), people=_who(placed, check, words)
        )
    ]
    if row.ci_low is not None and row.applicants:
        interval = words.figures.interval(row.ci_low, row.ci_high)
        lines.append(words("check.fact.evidence", interval=interval, people=row.applicants))
    if row.small_reference:
        lines.append(reference_text(row.small_reference, words, "check.fact.against"))
    return joined([*lines, evidence_text(row, words) or words("check.fact.no_evidence")])


def _who(placed: PlacedRow, check: Check, words: Words) -> str:
    people = people_named(placed.row.category, words)
    if sum(bool(measure.tables) for measure in check.measures) == 1:
        return people
    return f"{people} ({measure_title(placed.measure, None, words)})"


def questions(vendor: VendorCheck, words: Words) -> Iterator[Text]:
    """What to ask this vendor. Nothing is asked that rests on a doubtful reading."""
    check, overview, read = vendor.check, vendor.overview, vendor.check.document
    if not check.measures or (read and read.doubts):
        return
    if (validity := check.validity) and (overview.months_old or 0) >= _SOON_MONTHS:
        key = "check.ask.lapsed" if validity.lapsed else "check.ask.lapsing"
        yield words(key, date=validity.audit_date, last=validity.last_valid_day)
    if check.possible_dates:
        yield words("check.ask.which_date")
    for gap in check.below[:_MOST_ASKED]:
        key = "check.ask.gap" if gap.is_strong else "check.ask.possible_gap"
        yield words(key, people=_who(gap, check, words), ratio=ratio_text(gap.row, words))
    if (more := len(check.below) - _MOST_ASKED) > 0:
        yield words("check.ask.more_gaps", count=more)
    findings = [(one, part) for part in check.measures for one in part.discrepancies]
    findings += [
        (one, part)
        for part in check.measures
        for one in part.remarks
        if one.code == "totals_differ"
    ]
    for finding, part in findings[:_MOST_ASKED]:
        text = finding_text(finding, part, check, words, lines=False)
        yield words.rich("check.ask.discrepancy", finding=text)
    if (more := len(findings) - _MOST_ASKED) > 0:
        yield words("check.ask.more_discrepancies", count=more)
    if check.lacking:
        items = words.series(words(f"check.item_name.{item}") for item in check.lacking)
        yield words("check.ask.lacking", items=items)
    if (overview.unknown_share or 0) >= _MUCH_UNKNOWN:
        yield words("check.ask.unknown", share=words.figures.percent(overview.unknown_share))
    yield words(f"check.ask.{read.data_kind if read and read.data_kind else 'kind'}")
    yield words("check.ask.version")
