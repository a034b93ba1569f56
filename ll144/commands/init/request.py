"""`ll144 init --request`: what an auditor sends a client, to ask for the data and the facts."""

from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path

from ll144 import law
from ll144.commands.init.sample_sheet import HEADERS, sample_sheet
from ll144.config.loading import read_config
from ll144.config.model import Config
from ll144.config.outside_paths import LOOK
from ll144.errors import OutputError, naming_config
from ll144.render import docx
from ll144.render.blocks import (
    Block,
    Bullets,
    Column,
    Document,
    Heading,
    Paragraph,
    Span,
    Table,
    Text,
    Title,
)
from ll144.render.theme import theme_of
from ll144.report.output_folder import is_taken, write_new
from ll144.report.words import Words, document_words

REQUEST, SAMPLE = "data-request.docx", "synthetic-sample.xlsx"

# The summary cannot do without these, but no words of the rule ask for them.
_UNCITED_FACTS = ("audit.employer", "tool.name", "tool.purpose", "funnel.tool_decides")
_CITED_FACTS = (
    "tool.distribution_date",
    "data.kind",
    "data.source",
    "data.explanation",
    "data.demographics",
    "data.why_limited",
    "data.pooled_basis",
    "data.why_not_historical",
    "data.how_generated",
)


def write_request(folder: Path, config_path: Path | None) -> list[Path]:
    """Write the request and the sample sheet into `folder`, both or neither."""
    paths = [folder / name for name in (REQUEST, SAMPLE)]
    if folder.suffix.lower() in (".docx", ".xlsx", ".toml") or (
        is_taken(folder) and not folder.is_dir()
    ):
        raise OutputError(f"{folder}: the request is two files. Name a folder for them with --out.")
    for path in filter(is_taken, paths):
        raise OutputError(
            f"{path}: already exists, so nothing was written. "
            "Move it, or name another folder with --out."
        )
    with naming_config(config_path):
        files = request_files(read_config(config_path, LOOK) if config_path else Config())
    with ExitStack() as undo:
        for path in paths:
            write_new(path, files[path.name])
            undo.callback(path.unlink)
        undo.pop_all()
    return paths


def request_files(config: Config) -> dict[str, bytes]:
    """The content of each file by its name. The config gives the auditor, look and language."""
    words, theme, auditor = document_words(config), theme_of(config.report), config.auditor.name
    title = words("request.title")
    document = Document(
        title=title,
        author=auditor,
        date=None,
        language=str(words.locale).replace("_", "-"),
        footer=title,
        page_label=words.sentences["common.page"],
        stamp="",
        blocks=(
            Title(
                words("request.kicker"), title, auditor and words("request.from", auditor=auditor)
            ),
            Paragraph(words.rich("request.opening")),
            *_what_to_export(words),
            *_what_not_to_send(words),
            *_facts(words),
        ),
    )
    return {REQUEST: docx.render(document, theme), SAMPLE: sample_sheet(words, theme.colors)}


def _what_to_export(words: Words) -> Iterator[Block]:
    yield Heading(words("request.export.heading"))
    yield Paragraph(words.rich("request.export.rows"))
    yield Table(
        (Column(words("request.export.column")), Column(words("request.export.holds"), 4)),
        tuple((header, words.rich(f"request.columns.{key}")) for key, header in HEADERS.items()),
    )
    points = ("everyone", "period", "separate", "untouched", "little")
    yield Bullets(tuple(words.rich(f"request.export.{key}") for key in points))


def _what_not_to_send(words: Words) -> Iterator[Block]:
    yield Heading(words("request.withhold.heading"))
    points = ("identity", "materials", "inferred")
    yield Bullets(tuple(words.rich(f"request.withhold.{key}") for key in points))
    yield Paragraph(words.rich("request.withhold.transfer"))


def _facts(words: Words) -> Iterator[Block]:
    def question(key: str) -> Text:
        asked = words.rich(f"request.ask.{key}")
        if key in _UNCITED_FACTS:
            return asked
        return (*asked, Span(f"\n{law.REQUIRED_ITEMS[key]}", tone="muted"))

    yield Heading(words("request.facts.heading"))
    yield Paragraph(words.rich("request.facts.intro"))
    yield Table(
        (Column(words("request.facts.question")), Column(words("request.facts.answer"))),
        tuple((question(key), "") for key in (*_UNCITED_FACTS, *_CITED_FACTS)),
    )
    yield Paragraph(words.rich("request.facts.record"))
