"""The documents' sentences in another language, from a gettext catalog in `locale/`.

An entry's context is the wording's key, and its id is the English that it translates, so a
translation whose English has since changed is known to be stale.
"""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from gettext import c2py
from io import StringIO
from pathlib import Path

from babel import Locale, UnknownLocaleError
from babel.messages.pofile import PoFileError, escape, read_po

from ll144.errors import ConfigError, advice, counted, did_you_mean, printable, quoted, set_outside
from ll144.report.released_wording import (
    FIRST_RELEASE,
    had_key,
    is_respelling,
    releases,
    was_released,
)
from ll144.report.wording import (
    ENGLISH,
    holders_text,
    load_sentences,
    placeholders,
)
from ll144.resources import bundled, read_text

# Wording that only the terminal shows, and so is not translated. Documents may not use it:
# another language's words lack it, so it cannot slip into one.
_TERMINAL = (
    "check.",
    "contract.terminal.",
    "counterfactual.run.",
    "counterfactual.wrote.",
    "due.",
    "kit.",
    "notice.ask.",
    "notice.printed.",
    "power.",
    "questions.terminal.",
    "simulate.",
    "sql.",
    "terminal.",
    "verify.",
    "warranty.terminal.",
)
_DOCUMENTS_TOO = ("terminal.found.", "terminal.named.", "verify.summary.")
_FOR_CANDIDATES = ("notice.", "posting.", "common.page.", "common.footer_synthetic.")

# Enough counts to meet every plural form of every language.
_COUNTS = (*range(200), 1_000_000)
_FAULTS_SHOWN = 10

Forms = tuple[str, ...]
"""One sentence, or its plural forms in order."""


@dataclass(frozen=True)
class CatalogEntry:
    english: Forms
    forms: Forms
    fuzzy: bool


@dataclass(frozen=True)
class Catalog:
    path: Path
    locale: Locale | None
    plural_rule: str
    form_count: int
    entries: Mapping[str, CatalogEntry]


def terminal_only(key: str) -> bool:
    return f"{key}.".startswith(_TERMINAL) and not f"{key}.".startswith(_DOCUMENTS_TOO)


def for_candidates(key: str) -> bool:
    """Whether the notice or the careers page has this wording. A catalog may hold only these."""
    return f"{key}.".startswith(_FOR_CANDIDATES) and not key.startswith("notice.checklist.")


def to_translate(sentences: Mapping[str, str]) -> dict[str, Forms]:
    """The English that documents use, with each pair of plural forms under one key."""
    wanted: dict[str, Forms] = {}
    for key, sentence in sentences.items():
        stem, _, last = key.rpartition(".")
        pair = f"{stem}.one", f"{stem}.other"
        if terminal_only(key):
            continue
        if last in ("one", "other") and all(form in sentences for form in pair):
            wanted[stem] = tuple(sentences[form] for form in pair)
        else:
            wanted[key] = (sentence,)
    return wanted


def _files(templates: Path | None) -> list[Path]:
    """Ours first, so that a user's entries are laid over them."""
    folders = [bundled("report_templates"), *([templates] if templates else [])]
    return [path for folder in folders for path in sorted((folder / "locale").glob("*.po"))]


def languages(templates: Path | None = None) -> list[str]:
    return list(dict.fromkeys([ENGLISH, *(path.stem for path in _files(templates))]))


def language_tagged(tag: str, templates: Path | None) -> str | None:
    """The language whose documents carry `tag`, such as es for es-US."""
    fitting = (name for name in languages(templates) if _within(tag, name))
    return max(fitting, key=len, default=None)


def _code(name: str) -> str:
    return name.replace("-", "_").lower()


def _within(locale: str, language: str) -> bool:
    return f"{_code(locale)}_".startswith(f"{_code(language)}_")


def read_catalog(path: Path) -> Catalog:
    return _parsed(path, read_text(path))


@lru_cache(maxsize=4)
def _parsed(path: Path, text: str) -> Catalog:
    try:
        parsed = read_po(StringIO(text), abort_invalid=True)
        c2py(parsed.plural_expr)
    except (PoFileError, ValueError, LookupError) as error:
        raise ConfigError(
            f"{path}: is not a valid gettext catalog: {printable(str(error))}. "
            + advice(terminal="Fix that line.", app=set_outside("The translation"))
        ) from None
    entries = {}
    for message in parsed:
        if not message.id:
            continue
        english = _forms(message.id)
        if not message.context or message.context in entries:
            raise ConfigError(
                f"{path}: the entry for {quoted(english[0])} needs a msgctxt of its own. "
                + advice(
                    terminal="Give it the wording's key, and give each key once.",
                    app=set_outside("The translation"),
                )
            )
        entries[message.context] = CatalogEntry(
            english, _forms(message.string or ""), message.fuzzy
        )
    return Catalog(path, parsed.locale, parsed.plural_expr, parsed.num_plurals, entries)


def _forms(text: str | tuple[str, ...] | list[str]) -> Forms:
    return tuple(" ".join(form.split()) for form in ([text] if isinstance(text, str) else text))


def fault(english: Forms, entry: CatalogEntry | None) -> str:
    """Why `entry` cannot stand for `english`, if it cannot."""
    if entry is None or not any(entry.forms):
        return "has no translation"
    if entry.english != english:
        return "translates other English than is now in force"
    if entry.fuzzy:
        return "is marked fuzzy"
    allowed = [placeholders(sentence) for sentence in english]
    for form in entry.forms:
        if not form.replace("*", "").strip():
            return "has an empty form"
        if placeholders(form) not in allowed:
            return f"must keep exactly its placeholders ({holders_text(allowed[-1])})"
        if form.count("**") % 2:
            return "opens ** and does not close it"
    return ""


def translated(
    sentences: Mapping[str, str],
    language: str,
    templates: Path | None,
    needed: Callable[[str], bool] | None = None,
) -> tuple[dict[str, str], Locale]:
    """The documents' sentences in `language`, and the locale of its dates and numbers.

    `needed` picks some of them by their keys, and then the catalog may lack the others.
    """
    paths = [path for path in _files(templates) if _code(path.stem) == _code(language)]
    if not paths:
        raise ConfigError(
            f"There is no catalog for the language {quoted(language)}. "
            + advice(
                terminal=f"Choose one of {', '.join(languages(templates))}, or put its catalog in "
                "the folder locale within your templates folder.",
                app="Choose another on the Statements page.",
            )
        )
    catalogs, wanted = [read_catalog(path) for path in paths], to_translate(sentences)
    if templates and paths[-1].parent == templates / "locale":
        _check_keys(catalogs[-1], wanted)
    wanted = {key: english for key, english in wanted.items() if not needed or needed(key)}
    sources, entries, lacking = _in_force(catalogs, wanted)
    wanted = {key: english for key, english in wanted.items() if key not in lacking}
    faults = {key: why for key in wanted if (why := fault(wanted[key], entries.get(key)))}
    if faults:
        home = templates / "locale" / paths[-1].name if templates else paths[-1]
        raise _unusable(home, faults, wanted)

    locale = _locale(catalogs)
    samples = {locale.plural_form(count): count for count in _COUNTS}
    found = {
        name: sentences[name]
        for key in lacking
        for name in (key, f"{key}.one", f"{key}.other")
        if name in sentences
    }
    for key, english in wanted.items():
        if len(english) == 1:
            found[key] = entries[key].forms[0]
        else:
            found.update(_plurals(key, sources[key], samples))
    return found, locale


def _named(key: str, forms: Forms) -> list[tuple[str, str]]:
    """Each form of a sentence, with its key in the wording."""
    names = [key] if len(forms) == 1 else [f"{key}.one", f"{key}.other"]
    return list(zip(names, forms, strict=False))


def _in_force(
    catalogs: list[Catalog], wanted: Mapping[str, Forms]
) -> tuple[dict[str, Catalog], dict[str, CatalogEntry], set[str]]:
    """The catalog and the entry for each key, and the keys that stay in English.

    A user's catalog must keep working when a release adds or rewords a sentence, so that sentence
    stays in English, or in the bundled translation, until the catalog has it.
    """
    sources, entries, outdated = {}, {}, set()
    for catalog in catalogs:
        for key, entry in catalog.entries.items():
            english = wanted.get(key, entry.english)
            if english != entry.english and _is_ours(key, entry.english, english):
                if not any(is_respelling(*form) for form in _named(key, english)):
                    outdated.add(key)
                    continue
                entries[key] = replace(entry, english=english)
            else:
                entries[key] = entry
            sources[key] = catalog
    first = releases()[FIRST_RELEASE]
    absent = (key for key in wanted if key not in entries or not any(entries[key].forms))
    lacking = {k for k in absent if k in outdated or _named(k, wanted[k])[0][0] not in first}
    return sources, entries, lacking


def _is_ours(key: str, then: Forms, now: Forms) -> bool:
    """Whether it was ll144, and not the user, that changed the English from `then` to `now`."""
    released = all(was_released(*form) for form in _named(key, then))
    return released and now == _bundled_english().get(key)


@cache
def _bundled_english() -> dict[str, Forms]:
    return to_translate(load_sentences(None, None))


def untranslated(language: str, templates: Path | None) -> set[str]:
    """The keys of the new or reworded sentences that `language`'s catalogs leave in English."""
    if templates is None:
        return set()
    catalogs = [read_catalog(p) for p in _files(templates) if _code(p.stem) == _code(language)]
    return _in_force(catalogs, to_translate(load_sentences(templates, None)))[2]


def _check_keys(catalog: Catalog, wanted: Mapping[str, Forms]) -> None:
    for key in catalog.entries:
        if key not in wanted and not (had_key(key) or had_key(f"{key}.other")):
            raise ConfigError(
                f"{catalog.path}: no document has wording called "
                f"{printable(key)}.{did_you_mean(key, wanted)} "
                + advice(
                    terminal="Correct or remove that entry.", app=set_outside("The translation")
                )
            )


def _locale(catalogs: list[Catalog]) -> Locale:
    """That of the first catalog's header, which may add a region to the file's name."""
    first = catalogs[0]
    name = first.path.stem
    try:
        locale = first.locale or Locale.parse(name.replace("-", "_"))
    except (UnknownLocaleError, ValueError):
        locale = None
    if locale is None or not _within(str(locale), name):
        raise ConfigError(
            f"{first.path}: its name and the Language in its header must be the code of one known "
            "language, such as fr.po with fr or fr_CA. "
            + advice(terminal="Correct one of them.", app=set_outside("The translation"))
        )
    return locale


def _plurals(key: str, source: Catalog, samples: Mapping[str, int]) -> Iterator[tuple[str, str]]:
    """Gettext numbers its forms and the wording names them, so a count of each links the two."""
    forms, rule = source.entries[key].forms, c2py(source.plural_rule)
    for name, count in samples.items():
        try:
            yield f"{key}.{name}", forms[rule(count)]
        except (IndexError, ZeroDivisionError):
            raise ConfigError(
                f"{source.path}: {key} has no form for a count of {count}. "
                + advice(
                    terminal="Add it, or correct Plural-Forms in the header.",
                    app=set_outside("The translation"),
                )
            ) from None
    if "other" not in samples:
        yield f"{key}.other", forms[-1]


def _unusable(path: Path, faults: Mapping[str, str], wanted: Mapping[str, Forms]) -> ConfigError:
    lines = [f"  {key} {why}" for key, why in faults.items()][:_FAULTS_SHOWN]
    if len(faults) > len(lines):
        lines.append(f"  and {len(faults) - len(lines):,} more")
    key = next(iter(faults))
    first, *plural = map(escape, wanted[key])
    ends = (
        [f"msgid_plural {plural[0]}", 'msgstr[0] "..."', 'msgstr[1] "..."']
        if plural
        else ['msgstr "..."']
    )
    entry = "\n  ".join([f"msgctxt {escape(key)}", f"msgid {first}", *ends])
    return ConfigError(
        f"{path}: {counted(len(faults), 'sentence')} cannot be put in this language.\n\n"
        + "\n".join(lines)
        + "\n\n"
        + advice(
            terminal=f"Give each a translation in that file. The first is written so:\n\n  {entry}",
            app=set_outside("The translation"),
        )
    )
