"""`ll144 warranty`: tests a vendor's warranty without a full audit. Start with `check_warranty`."""

import codecs
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from ll144.commands.audit.printout import printed_questions
from ll144.commands.check import read_figures
from ll144.commands.warranty.published_audit import published_verdict
from ll144.config.loading import path_keys, read_config
from ll144.config.model import Config
from ll144.config.outside_paths import DATA, LOOK
from ll144.config.toml import read_toml
from ll144.config.warranty import Warranty
from ll144.errors import ConfigError, InputError, OutputError, typed
from ll144.labels import Vocabulary
from ll144.pipeline.inputs import read_warranty_inputs
from ll144.render.blocks import Block, Heading, Note, Paragraph
from ll144.report.appendix.ledger import ledger_sum, left_out_lines
from ll144.report.output_folder import locked, write_together
from ll144.report.warnings import plain_values
from ll144.report.words import Words, default_words, document_words, terminal_words
from ll144.resources import bundled, read_text
from ll144.results.warranty import WarrantyCounts, WarrantyResult
from ll144.warranty.analysis.verdict import complete_verdict, counted_verdict
from ll144.warranty.report.breach_notice import deadlines_note, deadlines_text
from ll144.warranty.report.contract_review import checklist_answered, review_blocks
from ll144.warranty.report.documents import for_vendor, rendered
from ll144.warranty.report.verdict_page import verdict_blocks

_MANIFEST = "warranty-manifest.json"
# The flags of `ll144 audit` that an error in reading the data may advise, and their keys.
_CONFIG_KEY_OF_FLAG = {
    "--selected": "column, and selected for its values, under [selection]",
    "--rejected": "rejected under [selection]",
    "--undecided": "undecided under [selection]",
    "--score": "column under [[scores]]",
    "--class": "column under [classes]",
    "--map": '"LABEL" = "CATEGORY" under [labels.sex], [labels.race] or [labels.hispanic]',
    "--repeats": "repeats under [input]",
    "--sheet": "sheet under [input]",
    "--selected-count": "selected_count under [columns]",
    **{f"--{k}": f"{k} under [columns]" for k in ("sex", "race", "hispanic", "id", "by", "count")},
}


@dataclass(frozen=True)
class WarrantyCheck:
    """A warranty's result, with the config, wording and notes needed to print or write it."""

    config: Config
    words: Words
    result: WarrantyResult
    notes: tuple[str, ...]
    """What was read and how, for standard error."""


def check_warranty(
    path: Path | None, table: Path | None, sheet: str | None = None
) -> WarrantyCheck:
    """Test the terms in `path` against its data, or against the published audit in `table`."""
    uses = LOOK if table else (*LOOK, *DATA, "retrieval.results")
    config = read_config(_require_toml(path), uses) if path else Config()
    words = terminal_words(config)
    if table:
        terms, vocabulary = config.warranty or Warranty(), Vocabulary.load(config.input.categories)
        published = read_figures(table, sheet=sheet, vocabulary=vocabulary)

        def is_breached(quoted: Warranty) -> bool:
            found = published_verdict(quoted, published, config.method)
            return not quoted.over_time and found.outcome == "breached"

        found = published_verdict(terms, published, config.method)
        result = complete_verdict(config, terms, found, None, is_breached)
        notes = ["check"] if config.warranty else ["default_terms", "check"]
        return WarrantyCheck(
            config, words, result, tuple(words(f"warranty.terminal.{n}") for n in notes)
        )
    if config.warranty is None:
        raise ConfigError(
            f"{path}: has no [warranty] terms. "
            f"Start them with: ll144 warranty --template {typed(str(path))}"
        )
    if not (config.input.files or config.retrieval):
        raise ConfigError(
            f'{path}: names no data. Add files = ["..."] under [input], or give the vendor\'s '
            "published audit with --published TABLE."
        )
    try:
        counts = read_warranty_inputs(config, config.warranty)
    except (ConfigError, InputError) as error:
        advised = dict.fromkeys(re.findall(r"--[a-z-]+", str(error)))
        if keys := "".join(
            f"\n  {flag}: {_CONFIG_KEY_OF_FLAG[flag]}"
            for flag in advised
            if flag in _CONFIG_KEY_OF_FLAG
        ):
            fix = f"ll144 warranty takes these from {path}, not as flags:{keys}"
            if config.warranty.pool and "--score" in advised:
                fix += (
                    "\nIf the file lists only people who were selected, name the columns that "
                    'could be taken for an outcome under [input], as in ignore = ["Status"].'
                )
            raise ConfigError(f"{error}\n\n{fix}", questions=error.questions) from None
        raise
    result = counted_verdict(config, config.warranty, counts)
    return WarrantyCheck(config, words, result, tuple(_input_notes(counts, words)))


def _require_toml(path: Path) -> Path:
    if path.suffix.lower() != ".toml":
        raise ConfigError(
            f"{path}: is not a .toml file. Name the audit.toml that holds the terms; ll144 init "
            "writes one for an export. A vendor's published audit goes after --published, and "
            "a contract, as Word or PDF, is named with no other option than --out."
        )
    return path


def _input_notes(counts: WarrantyCounts, words: Words) -> Iterator[str]:
    for use in counts.columns:
        key = "terminal.found" if use.found else "terminal.named"
        yield words(key, role=words(f"appendix.labels.roles.{use.role}"), column=use.column)
    if ledger := counts.population.ledger:
        yield ledger_sum(ledger, words)
        yield from left_out_lines(ledger, words, indent="  ")
    for warning in counts.warnings:
        values = plain_values(warning)
        yield words("terminal.warning", text=words(f"notices.{warning.code}", **values))
    yield from printed_questions(one for one in counts.questions if not one.answer)


def printed_verdict(result: WarrantyResult, words: Words) -> Iterator[Block]:
    """The verdict, the contract review and any deadlines, as blocks for the terminal."""
    yield from verdict_blocks(result, words)
    if checklist_answered(result):
        yield Heading(words("warranty.review.heading"))
        yield from review_blocks(result, words)
    if due := result.deadlines:
        yield Heading(words("warranty.deadlines.label"))
        yield Paragraph(deadlines_text(result, due, words))
        yield Note(deadlines_note(result, due, words))


def write_vendor_documents(checked: WarrantyCheck, out: Path) -> list[Path]:
    """Write the verdict page and, on a breach, the draft notice, with a manifest of their own.

    Where there is nothing for the vendor, an earlier run's documents are still taken away.
    """
    from ll144.render.theme import theme_of

    report, result, words = checked.config.report, checked.result, document_words(checked.config)
    for folder in (out.resolve(), *out.resolve().parents):
        of_a_report = folder.name == "public" and (folder / "summary.pdf").exists()
        if of_a_report or folder == (report.out / "public").resolve():
            raise OutputError(
                f"{out}: is in an audit's public folder, where no term of the contract belongs. "
                "Choose another folder with --out."
            )
    theme = theme_of(report)
    files = {name: rendered(name, result, words, theme) for name in for_vendor(result)}
    return write_together(out, files, _MANIFEST)


def terms_template() -> str:
    return read_text(bundled("report_templates") / "warranty.toml.in")


def append_terms_template(path: Path) -> str:
    """Add the template to the end of `path`, or start that file. Returns what to tell the user."""
    with locked(_require_toml(path).parent):
        _append_terms(path)
    return default_words()("warranty.terminal.started", file=str(path))


def _append_terms(path: Path) -> None:
    before = b""
    if path.exists():
        if "warranty" in read_toml(path, path_keys(Config)):
            raise ConfigError(
                f"{path}: has [warranty] terms already, so it was left as it is. "
                "To see the template, run ll144 warranty --template with no file."
            )
        before = path.read_bytes()
    # The template is ASCII, so only UTF-16 needs other bytes than the file's own encoding gives.
    wide = {codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"}
    encoding = wide.get(before[:2], "ascii")
    text = ("\n\n" if before else "") + terms_template()
    if "\r\n".encode(encoding) in before:
        text = text.replace("\n", "\r\n")
    try:
        with path.open("ab") as file:
            file.write(text.encode(encoding))
    except OSError as error:
        raise OutputError(
            f"{path}: cannot be written ({error.strerror}). Check the name and the folder."
        ) from None
