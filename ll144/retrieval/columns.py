"""The headers that only a ranking's tables have, beside those that `ll144 audit` knows."""

from collections.abc import Sequence

from ll144.errors import InputError, listed
from ll144.intake.column_detection import ColumnDetector
from ll144.labels.text import key

# The plainest first.
_HEADERS = {
    "query": ("query", "query id", "qid", "query name", "search", "search id"),
    "job": ("job",),
    "candidate": ("candidate", "applicant", "person", "resume", "doc id", "document id"),
    "score": ("similarity", "cosine", "cosine similarity", "relevance"),
    "rank": ("rank", "ranking", "result rank", "search rank", "rank position"),
    "text": ("text", "resume text", "query text", "document", "profile", "description"),
    "length": ("length", "document length", "words", "word count", "tokens"),
    "resume": ("resume", "resume id", "candidate", "candidate id", "id"),
    "contrast": ("contrast",),
    "name": ("word", "text"),
}


def by_header(part: str, columns: Sequence[str]) -> str | None:
    """The column whose header most plainly says that it plays `part`."""
    return next((tier[0] for tier in _headed(part, columns) if tier), None)


def choices(part: str, detector: ColumnDetector) -> list[list[str]]:
    """The columns that could play `part`, in sets of equally plain ones, the plainest first."""
    columns = detector.sources[0].columns
    tiers = _headed(part, columns)
    if part == "query":
        # Two requisitions may share a job's title.
        tiers += [detector.best("requisition"), *_headed("job", columns)]
    elif part == "candidate":
        # Beside a "Candidate ID", a "Candidate" is a name, which two people may share.
        ids = map(detector.best, ("candidate_id", "id", "application_id"))
        tiers.insert(0, next(filter(None, ids), []))
    elif part == "score":
        tiers.insert(0, detector.best("score"))
    return list(filter(None, tiers))


def _headed(part: str, columns: Sequence[str]) -> list[list[str]]:
    return [[column for column in columns if key(column) == key(name)] for name in _HEADERS[part]]


def not_found(file: str, part: str, columns: Sequence[str]) -> InputError:
    return InputError(
        f"{file}: no {part} column was found among {listed(columns)}.\n"
        f"Name it with --{part} COLUMN."
    )
