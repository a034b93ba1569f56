"""`ll144 notice`: writes the notice to candidates or employees, and its posting checklist.

Start with `write_notice`. The functions before it gather the employer's facts into a `Config`.
"""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import Any

import tomlkit
from pydantic import ValidationError

from ll144.commands.notice.dates import PostingDates
from ll144.commands.notice.naming import adds_under_its_date, manifest_name, own_name
from ll144.config.loading import describe, problems_in, read_config
from ll144.config.model import Config
from ll144.config.notice import Notice
from ll144.config.outside_paths import LOOK, name_outside_paths
from ll144.errors import ConfigError, config_name, counted
from ll144.report.output_folder import locked, write_together
from ll144.report.wording import ENGLISH
from ll144.report.words import Words, document_words, terminal_words

DEFAULT_OUT = "notice"

REQUIRED = (
    "employer",
    "tool",
    "assesses",
    "accommodation",
    "data_types",
    "data_source",
    "retention",
    "data_requests",
)
DATES = ("posted_on", "audit_date", "last_use")
LISTS = ("assesses", "data_types")

_KEYS_IN_OTHER_TABLES = {
    "employer": ("audit", "employer"),
    "audit_date": ("audit", "date"),
    "tool": ("tool", "name"),
    "language": ("report", "language"),
}


@dataclass(frozen=True)
class NoticeFiles:
    files: tuple[Path, ...]
    dates: PostingDates
    warnings: tuple[str, ...] = ()


def read_settings(path: Path | None, out: Path | None = None) -> Config:
    """Load the config at `path`, if any. Its folder is `out`, the config's, or one beside it."""
    if path and path.suffix.lower() != ".toml":
        raise ConfigError(
            f"{path}: is not a config. The notice needs no data: name an audit.toml, or no file."
        )
    config = read_config(path, LOOK) if path else Config()
    notice = notice_of(config)
    folder = out or notice.out or (path.parent if path else Path()) / DEFAULT_OUT
    config = config.model_copy(update={"notice": notice.model_copy(update={"out": folder})})
    name_outside_paths(None if out else path, config, ["notice.out"])
    return config


def notice_of(config: Config) -> Notice:
    notice = config.notice or Notice()
    if config.tool.decision == "promotion" and "audience" not in notice.model_fields_set:
        return notice.model_copy(update={"audience": "employees"})
    return notice


def _config_key(name: str) -> tuple[str, str]:
    """The table and key in audit.toml that match the flag `name`."""
    return _KEYS_IN_OTHER_TABLES.get(name, ("notice", name))


def _flag(name: str) -> str:
    return "--data-type" if name == "data_types" else f"--{name.replace('_', '-')}"


def value_of(config: Config, name: str) -> Any:
    """The config's value for the flag `name`."""
    table, key = _config_key(name)
    return getattr(notice_of(config) if table == "notice" else getattr(config, table), key)


def with_facts(config: Config, facts: Mapping[str, Any]) -> Config:
    """`config` updated with `facts` from flags or answers, by flag name. Blanks are ignored."""
    problems = []
    for name, value in facts.items():
        table, key = _config_key(name)
        section = notice_of(config) if table == "notice" else getattr(config, table)
        try:
            given = type(section).model_validate({key: value} if value else {})
        except ValidationError as error:
            causes = (describe(detail, type(section)) for detail in error.errors())
            problems += [f"{_flag(name)}: {cause.partition(': ')[2]}" for cause in causes]
            continue
        if key in given.model_fields_set and getattr(given, key):
            fact = getattr(given, key)
            if key == "closed_on":
                # Dropping the config's days would bring the first permitted use forward.
                fact += section.closed_on
            changed = section.model_copy(update={key: fact})
            config = config.model_copy(update={table: changed})
    if problems:
        raise problems_in("The notice", problems)
    return config


def missing(config: Config) -> list[str]:
    """The flag names of the required facts that `config` lacks."""
    return [name for name in REQUIRED if not value_of(config, name)]


def as_toml(config: Config, names: list[str]) -> str:
    """The facts called `names`, as TOML to paste into an audit.toml."""
    tables: dict[str, dict[str, Any]] = {}
    for name in names:
        if value := value_of(config, name):
            table, key = _config_key(name)
            tables.setdefault(table, {})[key] = list(value) if name in LISTS else value
    return tomlkit.dumps(tables)


def write_notice(config: Config, today: date | None = None) -> NoticeFiles:
    """Write the notice as HTML and docx and the checklist as PDF, together or not at all.

    Given `today`, it warns of an audit that has lapsed.
    """
    english = terminal_words(config)
    if names := missing(config):
        raise _missing_facts_error(names, english)

    from ll144.commands.notice.checklist import checklist
    from ll144.commands.notice.dates import posting_dates
    from ll144.commands.notice.document import ToolNotice, notice_document
    from ll144.commands.notice.languages import candidate_words
    from ll144.render import docx, html, pdf
    from ll144.render.theme import theme_of

    words = candidate_words(config.report.language, config.report.templates)
    notice, theme = notice_of(config), theme_of(config.report)
    dates, language = posting_dates(config, notice), words.locale.language
    facts, lacking = ToolNotice(config.tool, notice).translated(config.report.language)
    document = notice_document(
        config.audit.employer,
        [facts],
        words,
        day=notice.posted_on or config.audit.date,
        synthetic=config.data.synthetic,
    )
    # Each audience and language has files of its own, so one folder can keep all the notices.
    usual = notice.audience if language == ENGLISH else f"{notice.audience}-{language}"
    folder = notice.out or Path(DEFAULT_OUT)
    parts = {("notice", "html"): html.render(document, theme).encode()}
    if not words.right_to_left:
        parts["notice", "docx"] = docx.render(document, theme)
    steps = checklist(config, notice, dates, _checklist_words(config, words) or english)
    parts["checklist", "pdf"] = pdf.render(steps, theme)
    about = {"tool": config.tool.name, "posted_on": str(notice.posted_on or "")}
    # Or two tools' notices could both find the same name free.
    with locked(folder):
        name = own_name(folder, usual, config.tool.name, words)
        files = {f"{kind}-{name}.{ending}": content for (kind, ending), content in parts.items()}
        is_backdated = adds_under_its_date(folder, name, about["posted_on"], notice.assesses)
        manifest = manifest_name(name)
        written = write_together(folder, files, manifest, **about, assesses=notice.assesses)
    warnings = list(
        _warnings(config, dates, today, lacking if language != ENGLISH else (), english)
    )
    if is_backdated:
        warnings.append(english("due.finding.old_date", on=notice.posted_on or ""))
    if name != usual:
        warnings.append(english("notice.printed.beside", name=f"notice-{usual}"))
    return NoticeFiles(
        tuple(path for path in written if path.name in files), dates, tuple(warnings)
    )


def _checklist_words(config: Config, words: Words) -> Words | None:
    """None for a language that has the notice alone, or that a PDF cannot draw."""
    from ll144.render.characters import needs_shaping

    with suppress(ConfigError):
        if not any(map(needs_shaping, words("notice.use.heading"))):
            return document_words(config)
    return None


def _warnings(
    config: Config, dates: PostingDates, today: date | None, lacking: tuple[str, ...], words: Words
) -> Iterator[str]:
    from ll144.commands.notice.languages import left_in_english

    last, language = dates.last_valid_day, config.report.language
    # With a last use, the dates either need no newer audit or are in conflict already.
    if today and last and last < today and not dates.last_use:
        yield words("notice.printed.lapsed", date=dates.audit_date or "", last=last)
    if lacking:
        yield words("notice.printed.untranslated", keys=", ".join(lacking), language=language)
    if left := left_in_english(language, config.report.templates, lambda key: "notice." in key):
        yield words("due.finding.catalog", count=left, language=language)


def _missing_facts_error(names: list[str], words: Words) -> ConfigError:
    lines = "\n".join(
        f"  {_flag(name):16} {words(f'notice.ask.{name}')} ({'.'.join(_config_key(name))})"
        for name in names
    )
    return ConfigError(
        f"The notice lacks {counted(len(names), 'fact')} that only the employer can give.\n\n"
        f"{lines}\n\nGive each as a flag, or under the key in parentheses in {config_name()}. "
        "In a terminal, ll144 notice asks for them."
    )
