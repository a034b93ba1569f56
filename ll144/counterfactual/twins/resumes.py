"""Reads documents or tables as résumés, and numbers them, since file names may hold real names."""

import hashlib
import json
import random
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from ll144.counterfactual.kit import KIT_FILE
from ll144.counterfactual.twins.documents import UnusableError, read_document
from ll144.counterfactual.twins.spans import TEXT_FIELD, Texts, normalize_text, whole_words
from ll144.counterfactual.twins.word_reading import WordResume
from ll144.errors import InputError, did_you_mean, listed, quoted
from ll144.formats import LINE, ReadOptions, open_table
from ll144.intake import headers

_DOCUMENTS = (".txt", ".md", ".markdown", ".docx", ".pdf")
_TABLES = (".csv", ".tsv", ".json", ".jsonl", ".ndjson", ".xlsx", ".xls", ".ods", ".parquet")
_SYSTEM_FILES = ("thumbs.db", "desktop.ini")
_IDS = ("id", "application_id", "candidate_id")


@dataclass(frozen=True)
class Resume:
    """One document or record as it was read. `unusable` is the reason if it must be left out."""

    origin: str
    """The file, for messages. It is never written into a kit."""
    texts: Texts = field(default_factory=dict)
    sha256: str = ""
    line: int | None = None
    numeric: frozenset[str] = frozenset()
    """The fields that the source stores as numbers."""
    unusable: str = ""
    id: str = ""
    word: WordResume | None = None
    """The Word file that it was read from, if it was."""
    given_name: str | None = None
    """The candidate's name, if the user gave it. Empty if they said that the résumé has none."""
    hidden: tuple[str, ...] = ()
    """Other names and details that the user wants taken out."""

    @property
    def footer_lines(self) -> int:
        """How many of its last lines are a page's footer, and no part of its body."""
        return self.word.footer_lines if self.word else 0


@dataclass(frozen=True)
class ResumeCollection:
    """The résumés that were read, and an account of the fields and rows that were left out."""

    resumes: tuple[Resume, ...]
    """All that were given, usable or not."""
    fields: tuple[str, ...] = ()
    """Empty unless the résumés are records."""
    id_fields: tuple[str, ...] = ()
    """Left out: twins that share an ID would be taken for one application."""
    blank_rows: int = 0
    """Titles, totals and blank lines."""
    not_sampled: int = 0
    absent: tuple[str, ...] = ()
    """What the user asked to hide, and no résumé holds."""


def read_resumes(paths: Sequence[Path]) -> ResumeCollection:
    """The résumés in these files and folders, or the records in these tables."""
    files = list(dict.fromkeys(file for path in paths for file in _files(path)))
    tables = [file for file in files if file.suffix.lower() in _TABLES]
    documents = [file for file in files if file.suffix.lower() in _DOCUMENTS]
    if tables and any(file in paths for file in tables) and documents:
        raise InputError(
            f"{tables[0]} is a table of records, and {documents[0]} is a document. "
            "Make one kit from each kind."
        )
    if not tables and not documents:
        raise InputError(
            f"{', '.join(map(str, paths))}: no résumé is there. Name a folder of .txt, .md, "
            ".docx or .pdf files, or a CSV or JSON file of records."
        )
    found = ResumeCollection(tuple(map(_document, files))) if documents else _records(tables)
    width = max(3, len(str(len(found.resumes))))
    numbered = (replace(one, id=f"r{n:0{width}}") for n, one in enumerate(found.resumes, 1))
    return replace(found, resumes=tuple(_mark_duplicates(list(numbered))))


def with_names(collection: ResumeCollection, names: Mapping[str, str]) -> ResumeCollection:
    """`collection` with the names that the user gave, each by a file's path or its name alone."""
    documents = [] if collection.fields else [Path(one.origin) for one in collection.resumes]
    given = {}
    for file, name in names.items():
        meant = [path for path in documents if path.resolve() == Path(file).resolve()]
        meant = meant or [path for path in documents if path.name == file]
        if not meant:
            raise InputError(
                f"A name is given for {quoted(file)}, which is not among the résumés' files."
                f"{did_you_mean(file, [path.name for path in documents])} Correct the file's name."
            )
        if len(meant) > 1:
            raise InputError(
                f"A name is given for {quoted(file)}, but {len(meant)} résumés are called that. "
                f"Give its folder too, as in {meant[0]}."
            )
        given[str(meant[0])] = " ".join(normalize_text(name).split())
    resumes = (replace(one, given_name=given.get(one.origin)) for one in collection.resumes)
    return replace(collection, resumes=tuple(resumes))


def with_hidden(collection: ResumeCollection, details: Sequence[str]) -> ResumeCollection:
    """`collection`, in which each résumé knows which of the `details` to take out it holds."""

    def held(resume: Resume) -> tuple[str, ...]:
        texts = resume.texts.values()
        return tuple(one for one in details if any(map(whole_words(one).search, texts)))

    resumes = tuple(replace(resume, hidden=held(resume)) for resume in collection.resumes)
    absent = tuple(one for one in details if not any(one in r.hidden for r in resumes))
    return replace(collection, resumes=resumes, absent=absent)


def sample_resumes(collection: ResumeCollection, size: int, seed: int) -> ResumeCollection:
    """At most `size` of the usable résumés, drawn at random."""
    usable = [resume.id for resume in collection.resumes if not resume.unusable]
    left = set(random.Random(seed).sample(usable, max(0, len(usable) - size)))
    kept = tuple(resume for resume in collection.resumes if resume.id not in left)
    return replace(collection, resumes=kept, not_sampled=len(left))


def _files(path: Path) -> list[Path]:
    if not path.exists():
        raise InputError(f"{path}: there is no such file or folder. Check its name.")
    if not path.is_dir():
        return [path]
    kits = [kit.parent for kit in path.rglob(KIT_FILE)]
    if path in kits:
        raise InputError(f"{path}: holds a kit. Name a folder of résumés, apart from the kit's.")
    return [
        file
        for file in sorted(path.rglob("*"), key=lambda file: file.as_posix())
        if file.is_file()
        and file.name.lower() not in _SYSTEM_FILES
        and not any(part.startswith((".", "~$")) for part in file.relative_to(path).parts)
        and not any(file.is_relative_to(kit) for kit in kits)
    ]


def _document(file: Path) -> Resume:
    if file.suffix.lower() not in _DOCUMENTS:
        return Resume(str(file), unusable="old_word" if file.suffix == ".doc" else "other_format")
    try:
        text, word = read_document(file)
    except UnusableError as error:
        return Resume(str(file), unusable=str(error))
    sha256 = hashlib.sha256(file.read_bytes()).hexdigest()
    return Resume(str(file), {TEXT_FIELD: text}, sha256, word=word)


def _records(files: Sequence[Path]) -> ResumeCollection:
    tables = [open_table(file, ReadOptions()) for file in files]
    columns = tables[0].columns
    ids = tuple(c for c in columns if (match := headers.role(c)) and match.role in _IDS)
    fields = tuple(column for column in columns if column not in ids)
    resumes, blank = [], 0
    for table in tables:
        if odd := set(table.columns) ^ set(columns):
            raise InputError(
                f"{table.name} and {tables[0].name} differ in the fields {listed(sorted(odd))}. "
                "Records that are read together need the same fields."
            )
        rows = table.read(columns)
        blank += sum(len(skipped.lines) for skipped in rows.skipped)
        resumes += [
            Resume(
                f"{table.name}, {table.place} {row[LINE]:,}",
                {name: normalize_text(row[name]) for name in fields},
                table.sha256,
                row[LINE],
                frozenset(rows.decimal),
            )
            for row in rows.frame.iter_rows(named=True)
        ]
    if not fields:
        raise InputError(f"{tables[0].name}: holds nothing but IDs. Name a file of whole records.")
    return ResumeCollection(tuple(resumes), fields, ids, blank)


def _mark_duplicates(resumes: Sequence[Resume]) -> Iterator[Resume]:
    """Mark repeated résumés as unusable, since each would count as an independent trial."""
    seen: set[str] = set()
    for resume in resumes:
        content = json.dumps({name: text.split() for name, text in resume.texts.items()})
        yield replace(resume, unusable="copy") if resume.texts and content in seen else resume
        seen.add(content)
