"""What a person should notice before signing: an audit's warnings, and signs of missing data."""

from collections.abc import Iterator
from datetime import date

from ll144.commands.notice.languages import language_name
from ll144.commands.workspace.config_file import ConfigFile
from ll144.errors import counted
from ll144.report.appendix.ledger import reason_text
from ll144.report.catalog import untranslated
from ll144.report.warnings import warning_text
from ll144.report.wording import ENGLISH
from ll144.report.words import Words
from ll144.results.audit import Results

_NO_RESULT = ("no_score", "no_class", "no_outcome", "undecided")
_MANY = 0.2
"""A larger share than this is more often a fault in the files than a fact about the applicants."""


def points_to_check(results: Results, words: Words, today: date) -> list[str]:
    lapsed = results.valid_until if results.valid_until and results.valid_until < today else None
    return [
        *([words("terminal.lapsed", date=lapsed)] if lapsed else ()),
        *points_about_data(results, words),
    ]


def points_about_language(file: ConfigFile, words: Words) -> Iterator[str]:
    report = file.confined().report
    if report.language.lower() == ENGLISH:
        return
    name = language_name(report.language)
    yield f"The report is in {name}. {words('terminal.translated')}"
    if left := len(untranslated(report.language, report.templates)):
        yield words("due.finding.catalog", count=left, language=name)


def points_about_data(results: Results, words: Words) -> list[str]:
    return [
        *_missing_data(results, words),
        *(warning_text(warning, results, words) for warning in results.notices),
    ]


def _missing_data(results: Results, words: Words) -> Iterator[str]:
    account, sample = results.account, results.sample
    for entry in account.ledger.left_out:
        used = account.ledger.rows_used
        if entry.reason in _NO_RESULT and entry.rows > _MANY * (used + entry.rows):
            yield (
                f"{reason_text(entry, words)}. That is {counted(entry.rows, 'row')}, beside "
                f"{used:,} that count. Check that the tool really gave them no result."
            )
    for join in account.joins:
        everyone = join.applicants_matched + join.applicants_unmatched
        if join.applicants_unmatched > _MANY * everyone:
            yield (
                f"{join.applicants_unmatched:,} of {everyone:,} applicants have no match in "
                f"{join.file}. Check that it is complete, and matched by the right column."
            )
    if sample.unknown_share > _MANY and len(results.measures[0].tables) > 1:
        yield (
            f"Sex or race/ethnicity is unknown for {sample.unknown:,} of {sample.people:,} people. "
            "Check that no column or file that has their answers is left unused."
        )
    dated = [one.column for one in results.profile if one.role == "date" and not one.used]
    if dated and not account.first_date:
        yield (
            "The summary does not say which period the data covers. If "
            f"“{dated[0]}” is the date of the application, choose it on the Columns page."
        )
