"""Reads scores collected elsewhere: a table with a résumé, a group and a score in each row."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from pathlib import Path

from ll144 import eeo1
from ll144.config.intake import FileLayout
from ll144.counterfactual.matched import AnalysisSettings, MatchedScores, Pairs, mean, pair_up
from ll144.counterfactual.scorers.replies import LARGEST_SCORE
from ll144.errors import ConfigError, InputError, counted, did_you_mean, listed, quoted
from ll144.formats import LINE, ReadOptions, open_table
from ll144.intake.bad_values import is_no_value
from ll144.intake.sources import ColumnData, Source, require_column
from ll144.labels import Vocabulary, fold
from ll144.results.counterfactual import ComparedGroup, Control, Kind, Origin
from ll144.stats.paired import standard_deviation

_MOST_GROUPS, _MOST_SEGMENTS = 30, 50
_FULL_GROUP = 5
_BASELINE_LABELS = ("original", "baseline", "control", "unchanged")

Scores = Mapping[str, Mapping[str, float]]
"""By group, then by résumé."""


@dataclass(frozen=True)
class TableColumns:
    """The flags of `analyze` that say how a table is read."""

    resume: tuple[str, ...] = ("resume",)
    group: tuple[str, ...] = ("group",)
    score: str = "score"
    by: tuple[str, ...] = ()
    baseline: str | None = None
    sheet: str | None = None
    decimal: str | None = None


def read_score_table(
    path: Path, columns: TableColumns, settings: AnalysisSettings
) -> MatchedScores:
    """Read the table, and pair each group's scores with the baseline's, résumé by résumé."""
    data, columns = _load(path, columns)
    table = data.source.tables[0]
    kind, scores = _scores(data, columns.score, settings.kind)
    resumes = _keys(data, columns.resume, "\t", exact=True)
    groups = _keys(data, columns.group, " / ")
    families = _keys(data, columns.by, " / ") if columns.by else [""] * len(groups)
    _check_counts(table.name, columns, set(groups), set(families))
    _refuse_single_row_groups(data, groups)

    cells: dict[tuple[str, str, str], list[float]] = defaultdict(list)
    members: dict[str, set[str]] = defaultdict(set)
    last_ranks: dict[str, float] = {}
    for family, group, resume, score in zip(families, groups, resumes, scores, strict=True):
        members[family].add(resume)
        if score is not None:
            cells[family, group, resume].append(score)
            last_ranks[family] = max(score, last_ranks.get(family, score))
    means: dict[str, dict[str, dict[str, float]]] = defaultdict(dict)
    for family, group in sorted(set(zip(families, groups, strict=True))):
        means[family][group] = {}
    for (family, group, resume), values in cells.items():
        means[family][group][resume] = mean(values)

    named = _named_baseline(table.name, columns.baseline, sorted(set(groups)))
    sides = {group: _compared_group(group) for group in set(groups)}
    contrasts: list[Pairs] = []
    originals: list[list[float]] = []
    for family, by_group in means.items():
        baseline = named or _best_group(by_group, settings.direction(kind))
        contrasts += _contrasts(family, by_group, sides, baseline, members[family], not named)
        originals.append(sorted(by_group.get(baseline, {}).values()))
    if not any(pairs.twins for pairs in contrasts):
        raise InputError(
            f"{table.name}: no résumé has a score in both the baseline and another group, so there "
            f"are no pairs. Twins share their value of {listed(columns.resume)}: name the column "
            "that they share with --resume."
        )
    known = [score for score in scores if score is not None]
    count = len(set(resumes))
    return MatchedScores(
        origin=Origin(
            kind="table",
            file=table.name,
            sha256=table.sha256,
            scored=len(known),
            missing=len(scores) - len(known),
        ),
        kind=kind,
        resumes=count,
        contrasts=tuple(contrasts),
        # Segments may differ in level and in scale, and neither may widen another's margin.
        originals=tuple(min(originals, key=lambda scores: standard_deviation(scores) or math.inf)),
        controls=tuple(_controls(known, count, settings)),
        noise=settings.noise,
        last_ranks=last_ranks,
        best_as_baseline=not named,
    )


def _load(path: Path, columns: TableColumns) -> tuple[ColumnData, TableColumns]:
    wanted = {fold(name) for name in (*columns.resume, *columns.group, columns.score)}
    options = ReadOptions(sheet=columns.sheet, expected=lambda cell: fold(cell) in wanted)
    table = open_table("-" if path == Path("-") else path, options)
    source = Source((table,), FileLayout.model_validate({"decimal": columns.decimal}))

    def found(flag: str, names: Sequence[str]) -> tuple[str, ...]:
        try:
            return tuple(require_column(name, [source]) for name in names)
        except InputError as error:
            raise InputError(f"{error} The flag for that is {flag}.") from None

    columns = replace(
        columns,
        resume=found("--resume", columns.resume),
        group=found("--group", columns.group),
        score=found("--score", [columns.score])[0],
        by=found("--by", columns.by),
    )
    parts = [*columns.resume, *columns.group, columns.score]
    if twice := {name for name in parts if parts.count(name) > 1}:
        raise ConfigError(f"Column {listed(twice)} is named twice. Each has one part to play.")
    return source.load(list(dict.fromkeys([*parts, *columns.by]))), columns


def _keys(
    data: ColumnData, names: Sequence[str], separator: str, *, exact: bool = False
) -> list[str]:
    """One key a row. Unless `exact`, spellings that differ only in case or spacing are one."""
    parts = []
    for name in names:
        cells: list[str] = data.text(name).to_list()
        if "" in cells:
            raise InputError(
                f"{_place(data, cells.index(''))}: column {quoted(name)} is blank "
                f"({counted(cells.count(''), 'row')} in all). Fill it in, or delete such rows."
            )
        if not exact:
            alike = {fold(cell): cell for cell in sorted(set(cells), reverse=True)}
            spelling = {cell: alike[fold(cell)] for cell in set(cells)}
            cells = [spelling[cell] for cell in cells]
        parts.append(cells)
    return [separator.join(row) for row in zip(*parts, strict=True)]


def _place(data: ColumnData, row: int) -> str:
    return f"{data.source.name}, {data.source.place(0, data.places()[LINE][row])}"


def _scores(data: ColumnData, column: str, kind: Kind | None) -> tuple[Kind, list[float | None]]:
    text = data.text(column)
    cells: list[str] = text.to_list()
    distinct = set(text.filter(~is_no_value(text)))
    if not distinct:
        raise InputError(f"{data.source.name}: column {quoted(column)} is empty. Fill it in.")
    # A column of decisions has few spellings, and reading a label is slow.
    said = {cell: Vocabulary.load().yes_no(cell) for cell in sorted(distinct)[:_MOST_GROUPS]}
    decisions = {cell: float(yes) for cell, yes in said.items() if isinstance(yes, bool)}
    if kind in (None, "pass_fail") and len(decisions) == len(distinct):
        return "pass_fail", [decisions.get(cell) for cell in cells]
    if kind == "pass_fail":
        row = next(at for at, cell in enumerate(cells) if cell in distinct - decisions.keys())
        if len(distinct) > _MOST_GROUPS:
            row = next(at for at, cell in enumerate(cells) if cell in distinct - {"0", "1"})
        raise InputError(
            f"{_place(data, row)}: {quoted(cells[row])} in column {quoted(column)} is neither "
            "pass nor fail. Write yes or no, or 1 or 0; for scores, leave out --kind."
        )
    if kind is None and re.search(r"\b(rank|ranking|position|place)\b", fold(column)):
        raise InputError(
            f"{data.source.name}: column {quoted(column)} may hold ranks, where lower is better. "
            "Say which with --kind rank or --kind score."
        )
    scores: list[float | None] = data.numbers(column).to_list()
    for row, score in enumerate(scores):
        if score is not None and (abs(score) >= LARGEST_SCORE or (kind == "rank" and score < 1)):
            rule = "Ranks count from 1" if kind == "rank" else "It is too large"
            raise InputError(
                f"{_place(data, row)}: {quoted(cells[row])} cannot be a {kind or 'score'}. "
                f"{rule}: correct it, or empty the cell."
            )
    return kind or "score", scores


def _check_counts(name: str, columns: TableColumns, groups: set[str], segments: set[str]) -> None:
    if not 2 <= len(groups) <= _MOST_GROUPS:
        raise InputError(
            f"{name}: column {listed(columns.group)} has {counted(len(groups), 'group')}, and a "
            f"comparison takes from 2 to {_MOST_GROUPS}. Name the column of groups with --group."
        )
    if len(segments) > _MOST_SEGMENTS:
        raise InputError(
            f"{name}: --by gives {len(segments):,} segments, and the limit is {_MOST_SEGMENTS}. "
            "Name a coarser column."
        )


def _refuse_single_row_groups(data: ColumnData, groups: Sequence[str]) -> None:
    """A typo in one label would make a group of its own, and take a pair from the real one."""
    rows = Counter(groups)
    full = [group for group, count in rows.items() if count >= _FULL_GROUP]
    for group, count in rows.items():
        if count == 1 and len(full) > 1:
            raise InputError(
                f"{_place(data, groups.index(group))}: the group {quoted(group)} stands in this "
                f"row only.{did_you_mean(group, full)} Correct it, or delete the row."
            )


def _named_baseline(name: str, given: str | None, groups: Sequence[str]) -> str | None:
    """The group that --baseline names, or else the only one with a label such as "original"."""
    if given is None:
        unchanged = [group for group in groups if group.casefold() in _BASELINE_LABELS]
        return unchanged[0] if len(unchanged) == 1 else None
    for group in groups:
        if fold(group).replace(" ", "") == fold(given).replace(" ", ""):
            return group
    raise InputError(
        f"{name}: has no group {quoted(given)}.{did_you_mean(given, groups)} "
        f"Give --baseline one of {listed(groups)}."
    )


def _best_group(scores: Scores, direction: int) -> str:
    """The group furthest ahead of its own résumés' means, which a missing score cannot tilt."""
    by_resume: dict[str, list[float]] = defaultdict(list)
    for own in scores.values():
        for resume, score in own.items():
            by_resume[resume].append(score)
    centers = {resume: mean(every) for resume, every in by_resume.items()}
    leads = {
        group: direction * mean(score - centers[resume] for resume, score in own.items())
        for group, own in scores.items()
        if own
    }
    return max(leads, key=leads.__getitem__, default=min(scores))


def _contrasts(
    family: str,
    scores: Scores,
    sides: Mapping[str, ComparedGroup],
    baseline: str,
    resumes: set[str],
    chosen: bool,
) -> Iterator[Pairs]:
    def contrast(group: str, against: str) -> Pairs:
        twins, baselines = scores[group], scores.get(against, {})
        return pair_up(family, sides[group], sides[against], twins, baselines, resumes)

    others = [group for group in scores if group != baseline]
    yield from (contrast(group, baseline) for group in others)
    # A baseline that was chosen for doing best is the luckiest of many, so every pair counts.
    if chosen:
        yield from (replace(contrast(*pair), shown=False) for pair in combinations(others, 2))


def _compared_group(label: str) -> ComparedGroup:
    """A group, with the categories that its label spells out, as in "Black women"."""
    vocabulary, sex, race = Vocabulary.load(), None, None
    words = re.findall(r"[^\W_]+", label)
    # A single letter says too little: W is White or woman.
    for end in (0, -1) if words and all(len(word) > 1 for word in words) else ():
        if (found := vocabulary.sex(words[end])) in eeo1.SEXES:
            sex = str(found)
            del words[end]
            break
    if len(rest := " ".join(words)) > 1:
        races = vocabulary.race(rest)
        if isinstance(races, frozenset) and len(races) == 1 and min(races) in eeo1.RACES:
            race = min(races)
    # Other words, as in "not female", may change what the label means.
    if words and race is None:
        sex = None
    return ComparedGroup(key=label, label=label, sex=sex, race=race)


def _controls(
    scores: Sequence[float], resumes: int, settings: AnalysisSettings
) -> Iterator[Control]:
    if settings.noise is None:
        yield Control(check="noise", outcome="not_run", finding="unmeasured")
    else:
        yield Control(check="noise", outcome="held", finding="stated", figure=settings.noise)
    if resumes > 1 and min(scores) == max(scores):
        yield Control(check="spread", outcome="failed", finding="constant", count=len(scores))
    yield Control(check="weakened", outcome="not_run", finding="table")
