"""Turns an audit's warnings and the outcome of its `--fail-under` gate into sentences."""

from collections.abc import Iterator

from ll144.report.words import Value, Words
from ll144.results.audit import Results
from ll144.results.base import AuditWarning
from ll144.results.impact import Gate, revealing_rows

_MOST_NAMED = 12


def measure_title(key: str, results: Results, words: Words) -> str:
    """The display name of the measure with this key."""
    return next(words.measure(m.measure) for m in results.measures if m.measure.key == key)


def plain_values(warning: AuditWarning) -> dict[str, Value]:
    """The values of a warning that names no measure, category or rate, to fill its sentence."""
    return {k: v if isinstance(v, int) else str(v) for k, v in warning.values.items()}


def warning_text(warning: AuditWarning, results: Results, words: Words) -> str:
    def formatted(name: str, value: str | float) -> Value:
        if isinstance(value, float):
            return words.figures.percent(value) if name == "rate" else words.figures.ratio(value)
        if name == "measure":
            return measure_title(str(value), results, words)
        return words.category(str(value)) if name == "category" else value

    values = {name: formatted(name, value) for name, value in warning.values.items()}
    text = words(f"notices.{warning.code}", **values)
    return " ".join([text, *(_revealing(results, words) if warning.code == "revealing" else ())])


def _revealing(results: Results, words: Words) -> Iterator[str]:
    """Which categories are that small, and what can be done."""
    shown = (*results.measures, *(results.segments if results.published_segments else ()))
    rows = revealing_rows(shown, results.method.revealing_under)
    names = [
        words.category(category, table) + f" ({segment})" * bool(segment)
        for (segment, category), table in rows.items()
    ]
    if names[_MOST_NAMED:]:
        names[_MOST_NAMED:] = [words("notices.revealing_more", number=len(names) - _MOST_NAMED)]
    if names:
        yield words("notices.revealing_which", categories="; ".join(names))
    if any(segment for segment, _ in rows):
        yield words("notices.revealing_segments")
    if not all(segment for segment, _ in rows):
        yield words("notices.revealing_required")


def gate_text(gate: Gate, results: Results, words: Words) -> str:
    cases = "; ".join(
        words(
            "appendix.gate.case" if case.category else "appendix.gate.unsettled_case",
            category=words.category(case.category) if case.category else "",
            table=words.table(case.table),
            measure=measure_title(case.measure, results, words),
            ratio=words.figures.ratio(case.ratio, gate.floor),
        )
        for case in gate.under or gate.unsettled
    )
    key = "nothing" if gate.outcome == "unsettled" and not cases else gate.outcome
    return words(f"appendix.gate.{key}", floor=words.figures.setting(gate.floor), cases=cases)
