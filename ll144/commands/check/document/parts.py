"""Sorts a document's tables into its jobs and measures, by the headings that tell them apart."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from ll144 import eeo1, law
from ll144.commands.check.document import omissions, terms
from ll144.commands.check.document.grids import Block
from ll144.commands.check.document.meanings import Piece, read_grid
from ll144.commands.check.document.model import MINOR, Grid, Passage, Picture
from ll144.commands.check.document.statements import DATE
from ll144.commands.check.document.unknown_counts import unknown_counts
from ll144.commands.check.published.labels import table_named
from ll144.commands.check.transcript import Doubt, PrintedFigure, Role, TranscribedRow

_NUMBERED = re.compile(r"(?i)(table|exhibit) [A-Z]?[\d.-]*\d[a-z]?\b")
_NUMBERING = re.compile(
    r"(?i)^((table|exhibit|section|appendix|part) \w[\d.]*\w?\b|\d+(\.\d+)*\.? )"
)
_STOCK_WORD = (
    r"(?:by|for|of|the|and|in|x|×|&|sex|genders?|race|races|ethnicity|ethnic|racial|intersection\w*"
    r"|categor\w+|groups?|impact|ratios?|selection|scoring|rates?|results?|analysis|summary|adverse"
    r"|together|combined|table|continued|cont|applicants|candidates|(?:fe)?males?|(?:wo)?men|bias"
    r"|audit|demographics?|breakdown|outcomes?|counts?|number|disparate|detailed|findings)"
)
_STOCK_ENDS = re.compile(rf"(?i)^(?:\W*\b{_STOCK_WORD}\b)+\W*|(?:\W*\b{_STOCK_WORD}\b)+\W*$")
_NAME_OF_A_NAME = re.compile(
    r"(?i)(job|position|role|assessment|stage|segment|location|model|measure|requisition)"
    r"( (title|family|category|group|name))?"
)
_WHOLE = re.compile(r"(?i)(overall|aggregated?|total|whole sample|pooled|all( \w+){0,2})")


@dataclass(eq=False)
class _Placed:
    """A piece, or a count from the prose, with the headings that it stands under."""

    piece: Piece
    names: tuple[str, ...]
    measure: str
    page: int | None
    follows: "_Placed | None" = None
    """For a count: the table just before it, if no heading comes between."""
    segment: str = ""
    headings: tuple[Passage, ...] = ()

    @property
    def is_rated(self) -> bool:
        return bool(self.piece.roles & {"rate", "impact_ratio"})

    @property
    def is_count(self) -> bool:
        return _is_count(self.piece)


def _is_count(piece: Piece) -> bool:
    return all(name.startswith(eeo1.UNKNOWN) for name in piece.rows)


@dataclass
class _Outline:
    """The headings in force, from the widest."""

    headings: list[Passage] = field(default_factory=list)
    fresh: int = 0
    """How many of them came after the last table."""

    def add(self, heading: Passage) -> None:
        assert heading.level is not None
        is_caption = not _names(heading.text) and (
            table_named(heading.text) or terms.category_of(heading.text)
        )
        level = MINOR + 1 if is_caption or _NUMBERED.match(heading.text) else heading.level
        # Lines that nothing marks as headings may together name one table.
        keep = self.fresh if level == MINOR else 0
        old, new = (self.headings[:-keep], self.headings[-keep:]) if keep else (self.headings, [])
        kept = [one for one in old if (one.level or 0) < level]
        new = [one for one in new if (one.level or 0) <= level]
        self.headings = [*kept, *new, replace(heading, level=level)]
        self.fresh = min(self.fresh + 1, len(self.headings))

    def names(self) -> tuple[str, ...]:
        return tuple(name for one in self.headings for name in _names(one.text))

    def measure(self) -> str:
        for one in reversed(self.headings):
            if len(found := set(re.findall("scoring|selection", one.text.lower()))) == 1:
                return str(found.pop())
        return ""


def _names(heading: str) -> list[str]:
    """What a heading says beyond the kind of its table."""
    text = _NUMBERING.sub("", terms.unmarked(terms.split_size(heading)[0]))
    parts = re.split(r"[:|·()–—]| - |\. |, (?=by )", text)
    trimmed = (_STOCK_ENDS.sub("", part).strip(' .,“”"') for part in parts)
    return [
        part
        for part in trimmed
        if re.search(r"\w", part)
        and not _NAME_OF_A_NAME.fullmatch(part)
        and not terms.names_people(part)
    ]


def transcribe(blocks: Sequence[Block]) -> tuple[list[TranscribedRow], list[Doubt]]:
    placed, doubts = _walk(_captions_first(blocks))
    tables = [one for one in placed if not one.is_count]
    rated = [one for one in tables if one.is_rated and not one.piece.is_margin]
    usual = {one.measure for one in rated} - {""}
    prose = " ".join(block.text for block in blocks if isinstance(block, Passage)).lower()
    usual = usual or set(re.findall("(scoring|selection) rate", prose))
    for one in tables:
        one.measure = one.measure or (min(usual) if len(usual) == 1 else "selection")
    if not rated:
        return [], doubts
    telling = _telling_names(rated)
    opening = (block.text for block in blocks[:3] if isinstance(block, Passage))
    title = {name for text in opening if re.search("(?i)audit", text) for name in _names(text)}
    for one in placed:
        own = [name for name in one.names if name in telling] + [
            name for text in one.piece.names for name in _names(text)
        ]
        own = [name for name in own if name not in title] or own
        one.segment = " / ".join(name for name in dict.fromkeys(own) if not _WHOLE.fullmatch(name))
    _align_names(rated)
    merged: dict[tuple[str, str, str], dict[str, dict[Role, PrintedFigure]]] = {}
    fullness: dict[tuple[str, str, str], int] = {}
    for one in sorted(tables, key=lambda one: (one not in rated, -len(one.piece.roles))):
        key, number = (one.measure, one.segment, one.piece.table), 1
        if one.piece.is_margin:
            if "impact_ratio" in one.piece.roles:
                merged.setdefault(key, one.piece.rows)
            continue
        if one not in rated and key not in fullness:
            if "selected" in one.piece.roles:
                doubts.append(Doubt(code="unread_table", page=one.page, text=one.piece.quote))
            continue
        while _differs(merged.get(key, {}), one) and fullness[key] == len(one.piece.roles):
            number += 1
            key = key[0], f"{one.segment} ({number})".strip(), key[2]
        if number > 1:
            doubts.append(Doubt(code="unnamed_part", page=one.page, text=key[1]))
        if _contradicts(merged.get(key, {}), one):
            doubts.append(Doubt(code="two_tables", page=one.page, text=one.piece.quote))
        fullness.setdefault(key, len(one.piece.roles))
        rows = merged.setdefault(key, {})
        for category, figures in one.piece.rows.items():
            rows[category] = figures | rows.get(category, {})
    order = list(dict.fromkeys((one.measure, one.segment) for one in rated))
    _add_counts([one for one in placed if one.is_count], merged)
    transcribed = [
        TranscribedRow(
            measure=measure,
            segment=segment,
            table=table,
            category=eeo1.UNKNOWN if category.startswith(eeo1.UNKNOWN) else category,
            figures=figures,
        )
        for (measure, segment, table), rows in merged.items()
        for category, figures in rows.items()
        if figures
    ]
    kinds = [*law.TABLES, eeo1.UNKNOWN]

    def place(row: TranscribedRow) -> tuple[int, str, int]:
        part = row.measure, row.segment
        return (
            order.index(part) if part in order else len(order),
            row.segment,
            kinds.index(row.table),
        )

    return sorted(transcribed, key=place), doubts


def _captions_first(blocks: Sequence[Block]) -> list[Block]:
    """Where captions stand under their tables, move each above."""

    def is_caption(at: int) -> bool:
        block = blocks[at] if 0 <= at < len(blocks) else None
        if any(isinstance(one, Picture) for one in blocks[at + 1 : at + 2]):
            return False
        return isinstance(block, Passage) and bool(_NUMBERED.match(block.text))

    grids = [at for at, block in enumerate(blocks) if isinstance(block, Grid)]
    moved = list(blocks)
    if sum(is_caption(at + 1) for at in grids) > sum(is_caption(at - 1) for at in grids):
        for at in (at for at in grids if is_caption(at + 1)):
            moved[at : at + 2] = blocks[at + 1], blocks[at]
    return moved


def _walk(blocks: Sequence[Block]) -> tuple[list[_Placed], list[Doubt]]:
    placed: list[_Placed] = []
    doubts: list[Doubt] = []
    pictures: list[tuple[_Outline, str, bool, Doubt]] = []
    passed_over = [(grid, "") for grid in omissions.lone_figure_grids(blocks)]
    outline, last, before = _Outline(), None, ""
    for block in blocks:
        if isinstance(block, Picture):
            doubt = Doubt(code="picture", page=block.page, text=before[:120])
            if _NUMBERED.match(before):
                doubts.append(doubt)
            else:
                is_late = any(not one.is_count for one in placed)
                pictures.append((replace(outline), before, is_late, doubt))
        elif isinstance(block, Grid):
            caption = outline.headings[-1].text if outline.fresh else ""
            reading = read_grid(block, caption)
            doubts += reading.doubts
            for piece in reading.pieces:
                measure = piece.measure or outline.measure()
                piece.quote = "" if _is_count(piece) else block.rows[0].text
                last = _Placed(piece, outline.names(), measure, block.rows[0].page)
                last.headings = tuple(outline.headings)
                placed.append(last)
            has_rates = any(one.roles & {"rate", "impact_ratio"} for one in reading.pieces)
            if not has_rates and not reading.doubts:
                passed_over.append((block, caption))
            outline.fresh = 0
        else:
            counts = list(_counts(block))
            placed += [
                _Placed(piece, outline.names(), outline.measure(), block.page, last)
                for piece in counts
            ]
            if _holds_a_row(block.text):
                doubts.append(Doubt(code="unread_row", page=block.page, text=block.text[:120]))
            elif not counts and (block.level is not None or _NUMBERED.match(block.text)):
                is_caption = block.level is not None or len(block.text.split()) < 25
                if is_caption and not _states_figures(block.text):
                    outline.add(replace(block, level=MINOR if block.level is None else block.level))
                    last = None
        before = block.text if isinstance(block, Passage) else ""
    rated = [one for one in placed if one.is_rated]
    jobs = {name for one in rated for name in (*one.names, *one.piece.names)}
    doubts += [
        Doubt(code="unread_table", page=grid.rows[0].page, text=grid.rows[0].text[:120])
        for grid, caption in passed_over
        if omissions.holds_results(grid, caption, [one.piece for one in rated], jobs)
    ]
    for above, before, is_late, doubt in pictures:
        if heading := _unread_heading(above, before, is_late, rated):
            doubts.append(doubt.model_copy(update={"text": heading[:120]}))
    return placed, doubts


def _unread_heading(
    outline: _Outline, before: str, is_late: bool, tables: Sequence[_Placed]
) -> str:
    """The heading over a picture that may be a table. Where there are tables, it is their chart.

    `before` is the text just above it, and `is_late` whether any table comes earlier.
    """
    is_caption = outline.fresh and table_named(before) and not re.match(r"(?i)fig|chart", before)
    if is_caption and outline.names() not in [one.names for one in tables]:
        return before
    measures = {one.measure for one in tables}
    path: set[str] = set()
    for heading in outline.headings:
        names = {name for name in _names(heading.text) if not omissions.is_stock_section(name)}
        is_peer = any(heading.level == other.level for one in tables for other in one.headings)
        own = [{*one.names, *one.piece.names} for one in tables]
        if (heading.level or 0) < MINOR:
            path |= names
            is_unread = names and (is_peer or is_late) and not any(path <= one for one in own)
        else:
            # Any short line may be taken for such a heading, as a date or a signer's name is.
            is_own = any(
                names <= (one if is_late else {*table.names[-1:]})
                for one, table in zip(own, tables, strict=True)
            )
            is_own = is_own or (not is_late and "audit" in heading.text.lower())
            is_dated = DATE.search(heading.text) or any(
                map(omissions.is_stock_section, _names(heading.text))
            )
            is_unread = heading.text == before and is_peer and not is_own and not is_dated
        said = re.findall("(scoring|selection) rate", heading.text.lower())
        if is_unread or (said and all(measures) and not measures & set(said)):
            return heading.text
    return ""


def _states_figures(text: str) -> bool:
    """Whether it is a sentence that gives a result, which names no job however it is set."""
    has_result = re.search(r"\d (out )?of (the )?\d|\d ?%", text)
    return bool(has_result) and text.endswith(".") and not _NUMBERED.match(text)


def _holds_a_row(text: str) -> bool:
    """Whether a passage has a category with a run of figures after it, as a table's row has."""
    for run in re.finditer(r"(?:\s+[\d.,]*\d%?\**){3,}", text):
        words = text[: run.start()].split()
        if any(terms.names_people(" ".join(words[-count:])) for count in range(1, 7)):
            return True
    return False


def _counts(passage: Passage) -> Iterator[Piece]:
    for table, count, sentence in unknown_counts(passage):
        figure = PrintedFigure(text=count, page=passage.page)
        yield Piece(table, (), "", {eeo1.UNKNOWN: {"applicants": figure}}, quote=sentence)


def _telling_names(tables: Sequence[_Placed]) -> set[str]:
    """The words of headings that differ between tables that would otherwise be the same one."""
    alike: dict[object, list[_Placed]] = defaultdict(list)
    for one in tables:
        alike[one.measure, one.piece.table, one.piece.names].append(one)
    telling: set[str] = set()
    for group in alike.values():
        # An overview with fewer columns repeats a table, so its heading tells nothing.
        full = [one for one in group if not any(_repeats(one, other) for other in group)]
        if any(_differs(one.piece.rows, other) for one in full for other in full):
            names = [set(one.names) for one in full]
            telling |= set.union(*names) - set.intersection(*names)
    return telling


def _align_names(tables: Sequence[_Placed]) -> None:
    """Give one name to a job whose captions differ a little from table to table."""
    kinds: dict[str, set[str]] = defaultdict(set)
    for one in tables:
        kinds[one.segment].add(one.piece.table)
    for one in tables:
        shorter = [
            name
            for name in kinds
            if name and name in one.segment and not kinds[name] & kinds[one.segment]
        ]
        one.segment = max(shorter, key=len, default=one.segment)


def _differs(rows: dict[str, dict[Role, PrintedFigure]], other: _Placed) -> bool:
    return any(
        role in rows.get(category, {}) and rows[category][role].text != figure.text
        for category, figures in other.piece.rows.items()
        for role, figure in figures.items()
    )


def _contradicts(rows: dict[str, dict[Role, PrintedFigure]], other: _Placed) -> bool:
    """Whether `other` has a number that `rows` give otherwise, and not only with other digits."""
    return any(
        role in rows.get(category, {})
        and terms.number_in(figure.text)
        and not terms.may_be_equal(
            rows[category][role].text.replace("reference", "1.000"), figure.text
        )
        for category, figures in other.piece.rows.items()
        for role, figure in figures.items()
    )


def _repeats(one: _Placed, fuller: _Placed) -> bool:
    is_less = len(one.piece.roles) < len(fuller.piece.roles)
    return is_less and not _contradicts(fuller.piece.rows, one)


def _add_counts(
    counts: Sequence[_Placed],
    merged: dict[tuple[str, str, str], dict[str, dict[Role, PrintedFigure]]],
) -> None:
    """Add each count of unknown people to its part. One that could be any part's is the whole's."""
    parts = list(dict.fromkeys(key[:2] for key in merged))
    for count in counts:
        named = [name for _, name in parts if name and name.lower() in count.piece.quote.lower()]
        segment = max(named, key=len, default=count.segment)
        measures = [measure for measure, name in parts if name == segment]
        if count.follows and not named and not count.follows.piece.names:
            segment, measures = count.follows.segment, [count.follows.measure]
        elif count.measure in measures:
            measures = [count.measure]
        table = count.piece.table
        if (
            table == eeo1.UNKNOWN
            and count.follows
            and not table_named(count.piece.quote.lower().replace(eeo1.UNKNOWN, ""))
        ):
            # "Unknown: 310" under each table is that table's own.
            own = [one for one in counts if one.follows and one.follows.segment == segment]
            if len({one.follows.piece.table for one in own if one.follows}) > 1:
                table = count.follows.piece.table
        for measure in measures or dict.fromkeys(measure for measure, _ in parts):
            rows = merged.setdefault((measure, segment, table), {})
            if not any(name.startswith(eeo1.UNKNOWN) for name in rows):
                rows.update(count.piece.rows)
