"""The readers that are fuzzed: for each, sound files to start from and the call that reads one."""

import csv
import gzip
import io
import json
import tomllib
from collections.abc import Callable, Iterable
from contextlib import ExitStack
from dataclasses import dataclass
from datetime import date, datetime
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch
from xml.sax.saxutils import escape

import polars as pl
import tomlkit

from ll144.commands import check
from ll144.commands.check.results import VendorCheck
from ll144.commands.check.transcript import Transcript
from ll144.commands.check.vendor_report import vendor_document
from ll144.commands.counterfactual.make import KitRequest, make
from ll144.commands.post.history import read_history
from ll144.commands.post.review import review_register
from ll144.commands.simulate.loading import load_spec
from ll144.commands.verify.posted_pdf import PostedSummary, _record, read_posted
from ll144.commands.verify.summary import check_summary
from ll144.commands.warranty.contract import proposed_config, review_contract
from ll144.config.flags import with_flags
from ll144.config.loading import load_config
from ll144.config.method import Method
from ll144.config.model import Config
from ll144.config.register import load_register
from ll144.counterfactual import effects
from ll144.counterfactual.controls import match_kit
from ll144.counterfactual.kit import read_kit
from ll144.counterfactual.kit_scores import read_kit_scores
from ll144.counterfactual.log import Call
from ll144.counterfactual.matched import AnalysisSettings
from ll144.counterfactual.score_table import TableColumns, read_score_table
from ll144.counterfactual.scorers import replies
from ll144.counterfactual.scorers.model import Scored
from ll144.counterfactual.twins.resumes import read_resumes
from ll144.errors import InputError
from ll144.formats import ReadOptions, archive, delimited, open_table, open_tables, source
from ll144.pipeline.audit import compute
from ll144.pipeline.inputs import read_and_count
from ll144.render.theme import load_theme
from ll144.report.words import default_words, load_words
from ll144.results.audit import Results
from ll144.results.storage import read_results, read_stored
from ll144.retrieval.storage import read_retrieval
from ll144.warranty.report.contract_reading import review_document
from tools.fuzz.mutations import unzipped, zipped

ROOT = Path(__file__).resolve().parents[2]
FIXTURES = ROOT / "fixtures"
_TODAY = date(2026, 6, 1)
_ROWS = [
    ["Synthetic applicants"],
    ["ID", "Sex", "Race", "Score", "Selected", "Applied Date"],
    [1, "Female", "White", 1.5, True, date(2025, 3, 14)],
    [2, "Male", "Asian", 2, False, datetime(2025, 4, 1, 9, 5)],
    [3, "Female", 'Black, "é"', None, True, date(2025, 5, 2)],
    [4, "Male", "White", 7, False, date(2025, 6, 30)],
    ["Total", None, None, 10.5],
]
_OPTIONS = ReadOptions(expected=lambda cell: cell in _ROWS[1])


@dataclass(frozen=True)
class Sample:
    suffix: str
    content: bytes
    pack: Callable[[bytes], bytes] = bytes
    """Makes the file of the changed content, as by putting text in a Word file."""


@dataclass(frozen=True)
class Reader:
    samples: Callable[[], list[Sample]]
    read: Callable[[Path], object]


def _files(*patterns: str) -> list[Sample]:
    paths = [path for pattern in patterns for path in sorted(FIXTURES.glob(pattern))]
    return [Sample(path.suffix, path.read_bytes()) for path in paths]


def _csv(rows: Iterable[Iterable[object]], separator: str = ",") -> bytes:
    csv.writer(text := io.StringIO(), delimiter=separator, lineterminator="\n").writerows(rows)
    return text.getvalue().encode(errors="replace")


def _rows(content: bytes) -> list[list[str]]:
    return [line.split(",") for line in content.decode(errors="replace").splitlines()]


def _delimited() -> list[Sample]:
    texts = [_csv(_ROWS, separator) for separator in ",;\t| "] + [_csv(_ROWS[1:-1])]
    return [Sample(".csv", text) for text in texts]


def _encoded() -> list[Sample]:
    def packer(codec: str) -> Callable[[bytes], bytes]:
        return lambda data: data.decode(errors="replace").encode(codec, "replace")

    packers = map(packer, ("utf-8-sig", "utf-16", "utf-16-be", "utf-32", "cp1252", "mac-roman"))
    return [Sample(".csv", _csv(_ROWS), pack) for pack in packers]


def _workbooks(*kinds: str) -> list[Sample]:
    from tests.formats.writers import WRITERS

    samples = []
    for kind in kinds:
        for sheets, *layout in (
            ({"Data": _ROWS[1:-1]}, (), (), ()),
            ({"Data": _ROWS, "Old": [["Note"], ["#DIV/0!"]]}, ["Old"], [(0, 0, 0, 2)], [3]),
            ({"One": _ROWS[1:4], "Two": _ROWS[4:6]}, (), (), ()),
        ):
            WRITERS[kind](file := io.BytesIO(), sheets, *layout)
            samples.append(Sample(f".{kind}", file.getvalue()))
    return samples


def _web_pages() -> list[Sample]:
    pages = _workbooks("html", "mhtml")
    spanned = pages[1].content.replace(b"<td>", b'<td colspan="1" rowspan="1" x:num="1">')
    return [*pages, Sample(".html", spanned), Sample(".html", spanned.replace(b"<td ", b"<th "))]


def _json() -> list[Sample]:
    header, *rows = _ROWS[1:-1]
    records = [dict(zip(header, row, strict=True)) | {"eeo": {"race": ["a"]}} for row in rows]
    columns = {name: dict(enumerate(cells)) for name, *cells in zip(header, *rows, strict=True)}
    shapes = (records, {"data": records, "n": 4}, {"columns": header, "data": rows}, columns)
    texts = [json.dumps(shape, default=str) for shape in (*shapes, [header, *rows])]
    texts.append("\n".join(json.dumps(record, default=str) for record in records))
    return [Sample(".json", text.encode()) for text in texts]


def _packed() -> list[Sample]:
    text, book = _csv(_ROWS), _workbooks("xlsx")[0].content
    zips = ({"a.csv": text, "readme.txt": b"Synthetic"}, {"a/b.xlsx": book}, {"a.gz": text})
    gzips = [Sample(".gz", gzip.compress(data, mtime=0)) for data in (text, book)]
    return gzips + [Sample(".zip", zipped(parts)) for parts in zips]


def _parquet() -> list[Sample]:
    frame = pl.DataFrame(_ROWS[4:6], _ROWS[1], orient="row").with_columns(tags=pl.lit(["a"]))
    frame.write_parquet(file := io.BytesIO(), compression="uncompressed")
    return [Sample(".parquet", file.getvalue())]


def _read_table(path: Path) -> None:
    for table in open_tables(path, _OPTIONS):
        table.first_rows(5)
        table.read(table.columns[:50])


def _same_both_ways(path: Path, *settings: tuple[object, str, int, int]) -> None:
    """Read with each of a module's `settings` at its first value, and then at its second."""
    outcomes: list[object] = []
    for way in (0, 1):
        with ExitStack() as stack:
            for module, name, *values in settings:
                stack.enter_context(patch.object(module, name, values[way]))
            try:
                table = open_table(path, _OPTIONS)
                rows = table.read(table.columns[1:5])
                outcomes.append((rows.frame.rows(), rows.skipped, rows.decimal, rows.questions))
            except InputError as error:
                outcomes.append(error)
    slow, fast = outcomes
    if isinstance(slow, InputError) and isinstance(fast, InputError):
        raise fast
    assert slow == fast, f"the fast path gives {fast!r:.2000}, and not {slow!r:.2000}"


def _read_in_bulk(path: Path) -> None:
    sizes = (archive, "RUN_BYTES", 1 << 20, (300, 1 << 20)[path.stat().st_size % 2])
    _same_both_ways(path, (archive, "LEAST_RUN_BYTES", 1 << 40, 1), sizes)


def _plain_workbooks() -> list[Sample]:
    """Each with only its first sheet open to change, where the fast path reads."""

    def sample(parts: dict[str, bytes], name: str) -> Sample:
        return Sample(".xlsx", parts[name], lambda content: zipped(parts | {name: content}))

    books = [unzipped(book.content) for book in _workbooks("xlsx")[:2]]
    names = ("xl/worksheets/sheet1.xml", "xl/worksheets/sheet1.xml", "xl/sharedStrings.xml")
    return [sample(parts, name) for parts in books for name in names]


def _wide() -> list[Sample]:
    header, *rows = _ROWS[1:]
    wide = [[*header, *"abcdefghijklmnopqrstuvwxyz"]]
    wide += [[n, *rows[n % 4][1:], *["x"] * 25, "a,\nb" if n % 9 == 0 else n] for n in range(60)]
    total = [*rows[-1], *[None] * 28]
    return [Sample(".csv", _csv(wide)), Sample(".csv", _csv([*wide, total], ";"))]


def _read_wide(path: Path) -> None:
    blocks = (source, "BLOCK_BYTES", 1 << 23, (1500, 1 << 23)[path.stat().st_size % 2])
    _same_both_ways(path, (delimited, "WIDE_FROM_COLUMNS", 10_000, 2), blocks)


def _audit(path: Path, **settings: object) -> None:
    config = Config.model_validate({**settings, "input": {"files": [path]}})
    compute(config, read_and_count(config)).model_dump_json()


def _applicants() -> list[Sample]:
    lines = (FIXTURES / "demo/applicants.csv").read_bytes().splitlines(keepends=True)
    return [Sample(".csv", b"".join(lines[:25])), Sample(".csv", _csv(_ROWS[1:4] + _ROWS[5:6]))]


def _count_tables() -> list[Sample]:
    from tests.intake.test_count_tables import LAYOUTS

    return [Sample(".csv", text.replace("|", "\n").encode()) for text in LAYOUTS.values()]


def _with_checksum(content: bytes) -> bytes:
    header, *rows = _rows(content) or [[]]
    rows = [[*row, "0", "0"][:2] for row in rows]
    total = sum(len(text) + int(n[:30] if n.isdecimal() else 0) for text, n in rows)
    return _csv([header, *([*row, len(rows), total] for row in rows)])


def _warehouse_counts() -> list[Sample]:
    return [Sample(".csv", one.content, _with_checksum) for one in _files("formats/counts-v*.csv")]


def _read_warehouse_counts(path: Path) -> None:
    from tests.warehouse.test_counts_file import SETTINGS as FIRST
    from tests.warehouse.test_repeat_applicants import case

    _audit(path, **(FIRST if b"ll144-counts~1" in path.read_bytes() else case().settings))


@cache
def _word_parts() -> dict[str, bytes]:
    """A small Word file with numbering, a table, a footer, a link, a field and tracked changes."""
    from tests.warranty.contract.making import saved, word_document, xml

    document = word_document(_contract_texts()[0][:1500] + "\nSex|Applicants\nMale|10")
    document.sections[0].header.paragraphs[0].text = "Jordan Example\tjordan@example.com"
    run = "<w:r><w:t>Python</w:t><w:br/></w:r>"
    field = '<w:r><w:fldChar w:fldCharType="{}"/></w:r>'.format
    code = field("begin") + "<w:r><w:instrText>REF a</w:instrText></w:r>" + field("end")
    tags = "".join(f"<w:{tag}>{run}</w:{tag}>" for tag in ("ins", "del", "hyperlink", "fldSimple"))
    document.element.body.insert(1, xml("p", tags + code))
    for style in list(document.styles)[12:]:
        style.delete()
    document.styles.element.remove(document.styles.latent_styles.element)
    return unzipped(saved(document)) | {"word/stylesWithEffects.xml": b"<a/>"}


def _as_word(content: bytes) -> bytes:
    """Each line as a paragraph, and one with commas only between cells as a table's row."""

    def paragraph(text: str) -> str:
        shown = "".join(char for char in text if char.isprintable() or char == "\t")
        return f"<w:p><w:r><w:t>{escape(shown)}</w:t></w:r></w:p>"

    def block(cells: list[str]) -> str:
        if len(cells) < 3 or any(cell.startswith(" ") for cell in cells):
            return paragraph(",".join(cells))
        row = "".join(f"<w:tc>{paragraph(cell)}</w:tc>" for cell in cells)
        return f"<w:tbl><w:tr>{row}</w:tr></w:tbl>"

    body = "".join(map(block, _rows(content))).replace("</w:tbl><w:tbl>", "")
    start, _, _ = _word_parts()["word/document.xml"].partition(b"<w:body>")
    whole = start + f"<w:body>{body}</w:body></w:document>".encode()
    return zipped(_word_parts() | {"word/document.xml": whole})


def _contract_texts() -> list[str]:
    from tests.warranty.contract.making import contracts

    return [one["text"] for one in contracts("contracts").values()]


def _contracts() -> list[Sample]:
    from tests.warranty.contract.making import as_pdf

    texts = [text.replace("## ", "4.1 ").replace("# ", "4. ") for text in _contract_texts()]
    files = [Sample(".docx", zipped(_word_parts()))] * 3
    files += [Sample(".pdf", as_pdf(_contract_texts()[0][:1500], (300, 400)))]
    return [Sample(".docx", text.encode(), _as_word) for text in texts] + files * 3


def _published_tables() -> list[Sample]:
    tables = _files("formats/published-1.csv", "releases/0.1.0/inputs/published.csv")
    pages = _files("published/*.html", "published/*.xlsx", "formats/published-audits-v1/doc*/*")
    word = [Sample(".docx", _as_word(table.content)) for table in tables]
    return tables + pages + word + [Sample(".docx", one.content, _as_word) for one in tables]


def _resumes() -> list[Sample]:
    texts = _files("demo/resumes/*-0[15].*", "demo/resumes/*-10.*")
    word = [Sample(".docx", zipped(_word_parts())), Sample(".docx", _as_word(texts[0].content))]
    return [*texts, *word, *word, Sample(".docx", texts[0].content, _as_word)]


def _make_twins(path: Path) -> None:
    perturb = ("names=black_female", "colleges", "career_gaps")
    make(KitRequest(resumes=[path], out=path.parent / "kit", perturb=perturb, variants=1))


def _analyze_kit(kit_path: Path, scores: Path) -> None:
    scored = read_kit_scores(read_kit(kit_path), scores, None)
    effects.analyze_effects(match_kit(scored, AnalysisSettings()), AnalysisSettings()).to_json()


@cache
def _logged_kit(folder: Path) -> Path:
    from tests.counterfactual.rig import small_kit

    (path := folder / "logged-kit.json").write_text(small_kit(3).model_dump_json(), "utf-8")
    return path


def _filled_sheet(folder: Path) -> Path:
    ids = read_kit(FIXTURES / "formats/kit-v1").by_id
    rows = [("id", "score"), *((key, 40 + at % 7) for at, key in enumerate(ids))]
    (path := folder / "sheet.csv").write_bytes(_csv(rows))
    return path


def _read_scores(path: Path) -> None:
    settings = AnalysisSettings()
    scores = read_score_table(path, TableColumns(baseline="men"), settings)
    effects.analyze_effects(scores, settings).to_json()


@cache
def _posted() -> PostedSummary:
    return read_posted(FIXTURES / "formats/summary-v2.pdf")


def _check_figures(path: Path) -> None:
    record, lack = _record(path.read_text("utf-8", "replace"))
    check_summary(PostedSummary(**vars(_posted()) | {"record": record, "no_record_reason": lack}))


def _check(path: Path) -> None:
    _report_on(check.check_vendor(path, today=_TODAY))


def _report_on(vendor: VendorCheck) -> None:
    vendor.model_dump_json()
    vendor_document(vendor, _TODAY, default_words())


def _check_transcript(path: Path) -> None:
    transcript, _ = read_stored(path, Transcript, "a transcript", "")
    _report_on(check.vendor_from(transcript, _TODAY))


def _review(path: Path) -> None:
    proposed_config(reading := review_contract(path))
    review_document(reading, None, "", default_words())


def _audit_configs() -> list[Sample]:
    settings = tomllib.loads((FIXTURES / "demo/audit.toml").read_text("utf-8"))
    kept = {key: settings[key] for key in ("columns", "selection", "scores", "funnel", "scope")}
    kept |= {
        "attributes": settings["attributes"],
        "method": Method().model_dump(mode="json", exclude_none=True),
    }
    terms = {"floor": 0.8, "period": "quarter", "notice_days": 30, "cure_days": 60}
    return [
        Sample(".toml", tomlkit.dumps(one).encode()) for one in (kept, kept | {"warranty": terms})
    ]


def _audit_by_config(path: Path) -> None:
    (data := path.with_name("applicants.csv")).write_bytes(_applicants()[0].content)
    config = with_flags(load_config(path), {}, [data])
    compute(config, read_and_count(config)).model_dump_json()


def _overrides() -> list[Sample]:
    """Files that add to the bundled spellings, wording and theme, each named by its suffix."""
    names = ("categories/*.toml", "report_templates/theme.toml", "*/wording/common.toml")
    paths = [path for name in names for path in sorted(ROOT.glob(name)) if path.stem != "weat"]
    samples = [Sample(f".{path.name}", path.read_bytes()) for path in paths]
    return [*samples, Sample(".race.toml", b'[names]\nblack = ["B", "2"]\n')]


def _read_overrides(path: Path) -> None:
    # A new folder each time, since what is read from one is kept.
    with TemporaryDirectory(dir=path.parent) as name:
        folder, file = Path(name), "".join(path.suffixes[-2:]).lstrip(".")
        (folder / "wording").mkdir()
        (folder / ("wording" * (file == "common.toml")) / file).write_bytes(path.read_bytes())
        (folder / "a.csv").write_bytes(_applicants()[1].content)
        if file == "theme.toml":
            load_theme(folder)
        elif file in ("common.toml", "eeo1.toml"):
            load_words(Method(), folder, folder).category("female+black")
        else:
            read_and_count(Config(input={"files": [folder / "a.csv"], "categories": folder}))


def _replies() -> list[Sample]:
    texts = ("Score: 8/10", "<think>7</think>A fair match.\n**85%**", '{"score": 0.5, "error": 0}')
    return [Sample(".txt", text.encode()) for text in (*texts, "I rate it 7 out of 10.", "yes")]


def _read_reply(path: Path) -> None:
    for parse in (replies.from_output, replies.from_chat):
        if isinstance(answer := parse(path.read_text("utf-8", "replace"), "score"), Scored):
            Call(item="i1", repeat=1, score=answer.score, out_of=answer.out_of)


READERS = {
    "config": Reader(
        lambda: _files("demo/audit.toml", "formats/audit-v*.toml", "releases/*/inputs/*even.toml"),
        load_config,
    ),
    "config-in-use": Reader(_audit_configs, _audit_by_config),
    "overrides": Reader(_overrides, _read_overrides),
    "register": Reader(
        lambda: _files("demo/tools.toml", "formats/tools-v1.toml"),
        lambda path: review_register(load_register(path), _TODAY),
    ),
    "history": Reader(
        lambda: _files("formats/tools-history-v1.json"),
        lambda path: review_register(
            load_register(FIXTURES / "formats/tools-v1.toml"), _TODAY, None, read_history(path)
        ),
    ),
    "simulation": Reader(lambda: _files("demo/simulation/*.toml", "formats/simul*"), load_spec),
    "count-table": Reader(_count_tables, _audit),
    "applicants": Reader(_applicants, _audit),
    "warehouse": Reader(_warehouse_counts, _read_warehouse_counts),
    "published": Reader(_published_tables, _check),
    "published-pdf": Reader(lambda: _files("published/*.pdf"), _check),
    "transcript": Reader(lambda: _files("formats/published-*/transcripts/*"), _check_transcript),
    "contract": Reader(_contracts, _review),
    "resume": Reader(_resumes, lambda path: read_resumes([path])),
    "twins": Reader(_resumes, _make_twins),
    "kit": Reader(
        lambda: _files("formats/kit-v1/kit.json"),
        lambda path: _analyze_kit(path, _filled_sheet(path.parent)),
    ),
    "log": Reader(
        lambda: _files("formats/calls-v1.jsonl"),
        lambda path: _analyze_kit(_logged_kit(path.parent), path),
    ),
    "reply": Reader(_replies, _read_reply),
    "scores": Reader(lambda: _files("releases/0.1.0/inputs/twins.csv"), _read_scores),
    "summary": Reader(lambda: _files("formats/summary-v*.json"), _check_figures),
    "summary-pdf": Reader(
        lambda: _files("formats/summary-v*.pdf"), lambda path: check_summary(read_posted(path))
    ),
    "results": Reader(
        lambda: _files("formats/results-v[23].json"), lambda path: read_results(path, Results)
    ),
    "ranking": Reader(lambda: _files("formats/retrieval-v*.json"), read_retrieval),
    "delimited": Reader(_delimited, _read_table),
    "wide": Reader(_wide, _read_wide),
    "encodings": Reader(_encoded, _read_table),
    "json": Reader(_json, _read_table),
    "xlsx": Reader(lambda: _workbooks("xlsx"), _read_table),
    "xlsx-bulk": Reader(_plain_workbooks, _read_in_bulk),
    "xlsb": Reader(lambda: _workbooks("xlsb"), _read_table),
    "xls": Reader(lambda: _workbooks("xls"), _read_table),
    "ods": Reader(lambda: _workbooks("ods"), _read_table),
    "xml": Reader(lambda: _workbooks("xml"), _read_table),
    "html": Reader(_web_pages, _read_table),
    "zip": Reader(_packed, _read_table),
    "parquet": Reader(_parquet, _read_table),
}
