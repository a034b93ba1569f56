"""Compares employers' names, whatever their punctuation, letter case and legal form."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

from ll144.config.fields import column_key
from ll144.config.intake import Filter
from ll144.config.model import Config
from ll144.results.account import Account
from ll144.results.tally import EmployerCounts

_NOT_OF_THE_NAME = {"the", "inc", "llc", "llp", "ltd", "co", "company", "corp", "corporation"}
_COMMON = {
    *("employer", "client", "customer", "example", "export", "exports", "applicants", "data"),
    *("first", "american", "national", "united", "general", "global", "north", "south", "city"),
}
"""First words that do not tell which employer is meant."""
_UNNAMED = "(blank)"


def name_words(name: str) -> list[str]:
    words = re.findall(r"[^\W_]+", name.casefold().replace(".", ""))
    return [word for word in words if word not in _NOT_OF_THE_NAME]


def clients(config: Config, account: Account) -> list[str]:
    """The employers of the data, and any that the settings name only to leave them out."""
    column, shared = column_key(config.columns.employer), config.input
    filters = (one for one in config.scope.filters if column_key(one.column) == column)
    names = (
        *(one.name for one in account.employers if one.name != _UNNAMED),
        *(*shared.employers, *(own.employer for own in shared.per_file.values())),
        *(value for one in filters for value in (*one.keep, *one.drop)),
    )
    return list(dict.fromkeys(filter(None, names)))


def names_in(text: str, names: Iterable[str]) -> list[str]:
    """Those of `names` that stand in `text`, whole or by their first word."""
    said, written = f" {' '.join(name_words(text))} ", re.findall(r"[^\W_]+", text)
    capitalized = {word.casefold() for word in written if word[0].isupper()}

    def stands(name: str) -> bool:
        words = name_words(name)
        if len(whole := " ".join(words)) < 3 or whole.isdigit():
            # Two letters, as in "3M", count only as capitals. One would be found in any text.
            return len(whole) == 2 and not whole.isdigit() and whole.upper() in written
        telling = len(words[0]) > 3 and words[0] not in _COMMON
        return f" {whole} " in said or (telling and words[0] in capitalized)

    return list(filter(stands, names))


def segments_reveal_clients(
    config: Config, account: Account, employers: Sequence[EmployerCounts]
) -> bool:
    """Whether a vendor's segments would show one client's own results, or its name."""
    shared_by = Counter(segment for one in employers for segment in one.segments)
    return 1 in shared_by.values() or bool(
        names_in(" / ".join(shared_by), clients(config, account))
    )


def filter_names_clients(config: Config, account: Account, one: Filter) -> bool:
    """Whether a filter in a vendor's audit would show who its clients are."""
    if not config.audit.by_vendor:
        return False
    by_employer = column_key(one.column) == column_key(config.columns.employer)
    return by_employer or bool(names_in("; ".join(one.keep or one.drop), clients(config, account)))
