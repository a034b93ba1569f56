"""The documents in Spanish, and in a language that a user adds."""

import ast
import json
import re
import runpy
from datetime import date
from pathlib import Path
from zipfile import ZipFile

import pytest
from babel.messages.pofile import escape
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st
from openpyxl import load_workbook
from pypdf import PdfReader

import ll144
from ll144.cli.audit import audit
from ll144.cli.notice import notice
from ll144.cli.warranty import warranty
from ll144.commands.verify import verify
from ll144.commands.verify.findings import outcome
from ll144.config.method import Method
from ll144.errors import ConfigError
from ll144.render.blocks import plain
from ll144.report.catalog import fault, languages, read_catalog, terminal_only, to_translate
from ll144.report.wording import load_sentences
from ll144.report.words import load_words
from ll144.resources import bundled
from tests.report.audits import counted, reported

SURFACE = "fixtures/releases/0.1.0/surface.json"
PACKAGE = Path(ll144.__file__).parent
LOCALE = bundled("report_templates") / "locale"
UPDATE = runpy.run_path(str(Path(__file__).parents[2] / "tools/update_catalog.py"))["main"]
ENGLISH = load_sentences(None, None)
WANTED = to_translate(ENGLISH)
FIRST_WORDING = json.loads((Path(__file__).parents[2] / SURFACE).read_bytes())["wording"]
FIRST_RELEASED = to_translate(
    {
        name: ENGLISH[name]
        for file, keys in FIRST_WORDING.items()
        for name in (f"{file.removesuffix('.toml')}.{key}" for key in keys)
        if name in ENGLISH
    }
)


@pytest.fixture(scope="module")
def spanish():
    return load_words(Method(), language="es")


def entry(key, english, translation):
    return f"msgctxt {escape(key)}\nmsgid {escape(english)}\nmsgstr {escape(translation)}\n\n"


def own(folder, name, text, encoding="utf-8"):
    (folder / name).parent.mkdir(exist_ok=True)
    (folder / name).write_text(text, encoding=encoding)
    return folder


def text_of(path):
    return " ".join(" ".join(page.extract_text() for page in PdfReader(path).pages).split())


@pytest.mark.parametrize("language", languages()[1:])
def test_no_string_is_missing_stale_or_left_over(language):
    entries = read_catalog(LOCALE / f"{language}.po").entries
    faults = {key: why for key in WANTED if (why := fault(WANTED[key], entries.get(key)))}
    faults |= dict.fromkeys(entries.keys() - WANTED.keys(), "is no longer wording")
    assert faults == {}, f"Run: python tools/update_catalog.py {language}"


def test_no_spanish_sentence_is_still_english_or_claims_a_pass(spanish):
    english = re.compile(r"\b(the|and|of|with|is|for|not)\b", re.IGNORECASE)
    claim = re.compile(r"apr(o|ue)b|cumple con la ley|libre de sesgo|sin sesgo", re.IGNORECASE)
    for key, sentence in spanish.sentences.items():
        assert not english.search(re.sub(r"\{\w+\}", "", sentence)), key
        assert not claim.search(sentence), key


def test_code_that_writes_documents_names_no_wording_of_the_terminal():
    def literals(node):
        if isinstance(node, ast.Constant) and isinstance(node.value, str):
            yield node.value
        elif not getattr(node, "name", None) or not node.name.startswith("printed_"):
            for child in ast.iter_child_nodes(node):
                yield from literals(child)

    notice = [PACKAGE / "commands/notice" / name for name in ("document.py", "checklist.py")]
    naming = {
        path.relative_to(PACKAGE).as_posix()
        for path in (*PACKAGE.glob("**/report/**/*.py"), *PACKAGE.glob("render/**/*.py"), *notice)
        for text in literals(ast.parse(path.read_text(encoding="utf-8")))
        if re.fullmatch(r"\w+\.[\w.]*", text) and terminal_only(text)
    }
    assert naming == {"report/catalog.py"}


def test_wording_of_the_terminal_is_an_error_in_spanish_and_never_english(spanish):
    with pytest.raises(ConfigError, match=r"terminal\.wrote has no translation"):
        spanish("terminal.wrote", folder="x")


def test_dates_numbers_and_plurals_are_spanish(spanish):
    assert spanish("record.data.start", date=date(2026, 3, 2)) == "Desde el 2 de marzo de 2026."
    said = [spanish("warranty.terms.people", count=count) for count in (0, 1, 1234, 1_000_000)]
    assert said == ["0 personas", "1 persona", "1,234 personas", "1,000,000 personas"]


@pytest.mark.parametrize(
    ("last", "word"),
    [("Ingeniería", "e"), ("Hispano", "e"), ("“índices”", "e"), ("hielo", "y"), ("Ventas", "y")],
)
def test_a_list_says_e_before_the_sound_of_i(spanish, last, word):
    assert plain(spanish.series(["A y B", "C", last])) == f"A y B, C {word} {last}"


@given(st.lists(st.text(), max_size=4))
def test_a_list_keeps_every_item_as_it_is(spanish, items):
    text = plain(spanish.series(items))
    assert all(item in text for item in items)


def test_a_spanish_report_is_tagged_verifies_and_keeps_its_data_files(tmp_path):
    config = counted(tmp_path)
    run = CliRunner().invoke(audit, [str(config), "--language", "es"])
    assert run.exit_code == 0
    assert "What the audit found" in run.stdout
    report = tmp_path / "audit-report"
    for name in ("public/summary.pdf", "confidential/appendix.pdf"):
        assert PdfReader(report / name).root_object["/Lang"] == "es-US"
    shown = text_of(report / "public/summary.pdf")
    assert "2 de marzo de 2026" in shown
    assert "La herramienta seleccionó a 1,257 de 3,570 solicitantes (35.2%)." in shown
    for name in ("summary.html", "summary-fragment.html"):
        assert 'lang="es-US"' in (report / "public" / name).read_text(encoding="utf-8")
    assert "Tablas" in load_workbook(report / "confidential/workpapers.xlsx").sheetnames
    assert outcome(verify([report / "public/summary.pdf"])) == "agrees"
    assert outcome(verify([report, config])) == "agrees"

    ll144.audit(config).write(tmp_path / "english")
    for name in ("public/summary.csv", "confidential/results.csv", "confidential/results.json"):
        assert (report / name).read_bytes() == (tmp_path / "english" / name).read_bytes()


@pytest.mark.heavy
def test_an_english_run_of_a_spanish_config_verifies(tmp_path):
    config = counted(tmp_path, more='[report]\nlanguage = "es"')
    report = reported(config, language="en")
    assert "What the audit found" in text_of(report / "public/summary.pdf")
    assert outcome(verify([report, config])) == "agrees"


def test_the_spanish_notice_stands_beside_the_english(tmp_path):
    config = str(bundled("fixtures/demo") / "audit.toml")
    for flags in ([], ["--language", "es"]):
        dates = ["--posted-on", "2026-09-14", "--last-use", "2027-03-28"]
        run = CliRunner().invoke(notice, [config, "--out", str(tmp_path), *dates, *flags])
        assert "First permitted use" in run.stdout
    assert "Notice to job" in (tmp_path / "notice-candidates.html").read_text(encoding="utf-8")
    page = (tmp_path / "notice-candidates-es.html").read_text(encoding="utf-8")
    assert 'lang="es-US"' in page
    assert "10 días hábiles" in page
    with ZipFile(tmp_path / "notice-candidates-es.docx") as file:
        assert b"es-US" in file.read("word/styles.xml")
    (checklist,) = PdfReader(tmp_path / "checklist-candidates-es.pdf").pages
    assert "Primer uso permitido" in checklist.extract_text()


def test_the_warrantys_papers_are_spanish_and_its_printout_english(tmp_path):
    config = counted(tmp_path, more='[report]\nlanguage = "es"\n[warranty]\nfloor = 0.8')
    run = CliRunner().invoke(warranty, [str(config), "--out", str(tmp_path / "papers")])
    assert "Breached" in run.stdout
    assert "Incumplida" in text_of(tmp_path / "papers/warranty-verdict.pdf")
    assert "Notificación de incumplimiento" in text_of(tmp_path / "papers/warranty-notice.pdf")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_user_overrides_one_spanish_string(tmp_path, encoding):
    own(tmp_path, "locale/es.po", entry("eeo1.asian.name", "Asian", "Asiática"), encoding)
    words = load_words(Method(), tmp_path, language="es")
    assert (words.category("asian"), words.category("white")) == ("Asiática", "Blanco")
    assert str(words.locale) == "es_US"


PAGE = "Page {page} of {pages}"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (entry("common.page", PAGE, ""), "common.page has no translation"),
        (entry("common.page", PAGE, "Página {page}"), r"common.page must keep .*\{pages\}"),
        (entry("common.page", "Page", "{page}/{pages}"), "common.page translates other English"),
        ("#, fuzzy\n" + entry("common.page", PAGE, "{page}/{pages}"), "common.page is marked"),
        (entry("common.page", PAGE, "**{page}/{pages}"), "common.page opens"),
        (entry("common.draft", "DRAFT", "****"), "common.draft has an empty form"),
        (entry("common.drafts", "DRAFT", "x"), "no document has wording called common.drafts"),
        ('msgid "DRAFT"\nmsgstr "x"', "needs a msgctxt"),
        ("draft = 1", "not a valid gettext catalog"),
    ],
)
def test_a_faulty_entry_is_named(tmp_path, text, message):
    with pytest.raises(ConfigError, match=message):
        load_words(Method(), own(tmp_path, "locale/es.po", text), language="es")


def test_reworded_english_needs_its_own_spanish(tmp_path):
    own(tmp_path, "wording/common.toml", 'draft = "PRELIMINARY"')
    with pytest.raises(ConfigError, match=r'msgctxt "common.draft"\s+msgid "PRELIMINARY"'):
        load_words(Method(), tmp_path, language="es")
    run = CliRunner().invoke(UPDATE, ["es", "--templates", str(tmp_path)])
    assert (run.exit_code, run.stdout.splitlines()[1:]) == (1, ['"common.draft" = "PRELIMINARY"'])

    own(tmp_path, "new.toml", '"common.draft" = "PRELIMINAR"')
    flags = ["es", "--templates", str(tmp_path)]
    assert CliRunner().invoke(UPDATE, [*flags, "--take", str(tmp_path / "new.toml")]).exit_code == 0
    assert load_words(Method(), tmp_path, language="es")("common.draft") == "PRELIMINAR"

    own(tmp_path, "wording/common.toml", 'draft = "UNSIGNED"')
    assert 'fuzzy: "PRELIMINAR"' in CliRunner().invoke(UPDATE, flags).stdout


def test_a_language_without_a_catalog_is_refused_with_the_choices():
    with pytest.raises(ConfigError, match=r"no catalog .*Spanish.* Choose one of en, es"):
        load_words(Method(), language="Spanish")


@pytest.mark.heavy
def test_another_language_needs_only_a_catalog(tmp_path):
    """Polish has three plural forms and a decimal comma. Each made-up form ends in its number."""
    assert CliRunner().invoke(UPDATE, ["pl", "--templates", str(tmp_path)]).exit_code == 1
    with pytest.raises(ConfigError, match=f"{len(FIRST_RELEASED):,} sentences cannot be put"):
        load_words(Method(), tmp_path, language="pl")
    forms = {
        key: english if len(english) == 1 else [f"{english[1]} #{n}" for n in range(3)]
        for key, english in WANTED.items()
    }
    lines = (f'"{key}" = [{", ".join(map(escape, each))}]' for key, each in forms.items())
    own(tmp_path, "new.toml", "\n".join(lines))
    flags = ["pl", "--templates", str(tmp_path), "--take", str(tmp_path / "new.toml")]
    assert CliRunner().invoke(UPDATE, flags).exit_code == 0

    words = load_words(Method(), tmp_path, language="pl")
    chosen = [words("warranty.terms.people", count=count)[-1] for count in (1, 2, 5, 12, 22)]
    assert chosen == ["0", "1", "2", "2", "1"]
    config = counted(tmp_path, more='[report]\ntemplates = "."')
    report = reported(config, language="pl")
    shown = text_of(report / "public/summary.pdf")
    assert "2 marca 2026" in shown
    assert "35,2%" in shown
    assert outcome(verify([report, config])) == "agrees"


def test_a_catalog_of_the_first_release_works_and_leaves_newer_sentences_in_english(tmp_path):
    lines = (f'"{key}" = [{", ".join(map(escape, each))}]' for key, each in FIRST_RELEASED.items())
    own(tmp_path, "new.toml", "\n".join(lines))
    CliRunner().invoke(
        UPDATE, ["de", "--templates", str(tmp_path), "--take", str(tmp_path / "new.toml")]
    )
    config = counted(tmp_path, more='[report]\ntemplates = "."')
    done = CliRunner().invoke(audit, [str(config), "--language", "de"])
    assert done.exit_code == 0
    assert f"{len(WANTED) - len(FIRST_RELEASED):,} newer sentences are not in your" in done.stderr
    assert "The account of every column" in text_of(
        tmp_path / "audit-report/confidential/appendix.pdf"
    )
