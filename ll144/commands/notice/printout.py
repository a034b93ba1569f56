"""Builds what `ll144 notice` prints: dates for standard output, notes for standard error."""

from collections.abc import Iterator

from ll144.commands.notice.checklist import business_days, conflict_sentences, date_cards
from ll144.commands.notice.dates import PostingDates
from ll144.report.words import Words


def printed_dates(dates: PostingDates, words: Words) -> Iterator[str]:
    for card in date_cards(dates, words):
        yield words("notice.printed.date", label=card.label, figure=card.figure, detail=card.detail)


def printed_notes(dates: PostingDates, words: Words) -> Iterator[str]:
    if dates.posted_on:
        yield " ".join(business_days(dates, words))
    for sentence in conflict_sentences(dates, words):
        yield words("terminal.warning", text=sentence)
