"""The bulk reader of xlsx gives just what the XML parser gives, or leaves the run to it."""

import datetime as dt
import os
import random
import re

import polars as pl
import pytest

from ll144.errors import InputError
from ll144.formats import archive, xlsx, xlsx_bulk
from ll144.formats.excel_cells import date_text, number_text

SEEDS = range(int(os.environ.get("LL144_EXAMPLES", 25)))
TEXTS = [
    "Female", "Male", " Male\xa0", "", " ", "R&amp;D", "a &lt; b > c", "Jos&#233;", "José", "1.234",
    "a_x000D_b", "_x0020_", "two\r\nlines", "&#32;x", "Total", "a/", "\u200b", "r=\"A1\"", "007",
]  # fmt: skip
NUMBERS = [
    "0", "7", "007", "-0", "-3", "85.0", "0.30000000000000004", "1E-12", "9.9999E-5", "1.5e3", ".5",
    "12345678901234567890", "1E+15", "1e16", "-1e21", "59.5", "60", "45000.999999999", "45000.25",
    "45000.0000125", "2958465", "NaN", "inf", "+4",
]  # fmt: skip
FORMULAS = [
    "<f>A1/2</f>", '<f t="shared" ref="A1:A9" si="0">A1&amp;"/"</f>', '<f t="shared" si="0"/>',
    '<f aca="false"></f>', "<f>1/</f>", "<f />",
]  # fmt: skip
UNUSUAL = [
    '<c t="inlineStr"><v>21</v><is><t>22</t></is></c>', "<c><v> 5 </v></c>", "<c><v> </v></c>",
    '<c t="inlineStr"><is><r><t>Fe</t></r><r><t>male</t></r></is></c>', '<c t="b"><v>true</v></c>',
    '<c t="str"><v><![CDATA[</row><row><c><v>1</v></c></row>]]></v></c>', "<c t='s'><v>4</v></c>",
    '<c t="s"><v>-4</v></c>', "<c><v>1_0</v></c>", '<c r="XFD1" t="str"><v> </v></c>',
]  # fmt: skip
FAULTS = [
    "<c><v>x</v></c>", '<c t="s"><v>999</v></c>', '<c s="1" s="1"/>', '<c r="A1"><v>1</v></c>',
    '<c t="str"><v>a & b</v></c>', '<c t="str"><v>\x01</v></c>', '<c t="str"><v>]]></v></c>',
    '<c r="XFD1"><v>1</v></c>', "<c><v>1</c>", "<c><f>&x;</f><v>1</v></c>", "<row/>",
]  # fmt: skip
HEADER = ["id", "sex", "score", "job"]


def cell(draw):
    text, number = draw.choice(TEXTS), draw.choice([*NUMBERS, repr(draw.random())])
    formula = draw.choice(FORMULAS) if draw.random() < 0.2 else ""
    space = draw.choice(["", ' xml:space="preserve"'])
    return draw.choice(
        [
            f' t="s">{formula}<v>{draw.randrange(len(TEXTS))}</v></c>',
            f' s="{draw.randrange(3)}">{formula}<v>{number}</v></c>',
            f' s="2" t="n">{formula}<v>{number}</v></c>',
            f' t="{draw.choice(["inlineStr", "n"])}"><is><t{space}>{text}</t></is></c>',
            f' t="str">{formula}<v>{text}</v></c>',
            f' t="b"><v>{draw.randrange(2)}</v></c>',
            draw.choice([' t="e"><v>#DIV/0!</v></c>', ' t="d"><v>2025-03-04</v></c>']),
            draw.choice(["/>", ' s="1" />', "></c>", ' t="inlineStr"><is><t/></is></c>']),
            draw.choice(["", ' t="str"', ' t="s"'])
            + f">{draw.choice(FORMULAS)}{draw.choice(['', '<v/>', '<v />', '<v></v>'])}</c>",
        ]
    )


def messy_parts(draw, *, plain):
    placed, gap, line = draw.random() < 0.7, draw.choice(["", "\n", "\r\n  "]), 1
    rows = ["<row>" + "".join(f'<c t="str"><v>{name}</v></c>' for name in HEADER) + "</row>"]
    for _ in range(40):
        line += draw.choice([1, 1, 1, 1, 3]) if placed else 1
        letters = sorted(draw.sample("ABCD", draw.choice([4, 4, 4, 3, 0])))
        letters += ["AB", "ABC"] if placed and draw.random() < 0.05 else []
        cells = [f'<c r="{at}{line}"' * placed + "<c" * (not placed) + cell(draw) for at in letters]
        if not plain and draw.random() < 0.1:
            cells[-1:] = [draw.choice(FAULTS if draw.random() < 0.1 else UNUSUAL)]
        more = draw.choice(
            ["", ' spans="1:4" x14ac:dyDescent="0.25"', ' hidden="1"', ' hidden="0"']
        )
        tag = "<row" + f' r="{line}"' * placed + more
        rows.append(f"{tag}>{gap}{gap.join(cells)}</row>" if cells else f"{tag}/>")
        if not plain and draw.random() < 0.05:
            rows.append("<!--" + "<row><c><v>9</v></c></row>" * 40 + "-->")
    merges = draw.sample(["A3:A6", "B8:C8", "C20:D23", "A30:XFD30"], draw.randrange(3))
    ranges = "".join(f'<mergeCell ref="{one}"/>' for one in merges)
    strings = [f'<si><t xml:space="preserve">{text}</t></si>' for text in TEXTS]
    strings[0], strings[3] = "<si><t>Female</t></si>", "<si><t/></si>"
    if not plain:
        strings[draw.randrange(9)] = "<si><r><t>a</t></r><rPh><t>sound</t></rPh></si>"
    parts = {
        "xl/s.xml": f"<s><sheetData>{gap.join(rows)}</sheetData>{ranges}</s>",
        "xl/t.xml": f"<sst>{gap.join(strings)}</sst>",
    }
    if draw.random() < 0.3:
        parts = {name: re.sub(r"<(/?)(?=[a-z])", r"<\1x:", xml) for name, xml in parts.items()}
    if not plain and draw.random() < 0.1:
        declared = '<?xml version="1.0" encoding="ISO-8859-1"?>'
        parts = {name: declared + xml for name, xml in parts.items()}
    links = {"worksheet": "s.xml", "sharedStrings": "t.xml", "styles": "f.xml"}
    return parts | {
        "xl/workbook.xml": f'<w><workbookPr date1904="{draw.randrange(2)}"/>'
        '<sheet name="S" r:id="worksheet"/></w>',
        "xl/_rels/workbook.xml.rels": "<r>{}</r>".format(
            "".join(f'<Relationship Id="{k}" Type="a/{k}" Target="{v}"/>' for k, v in links.items())
        ),
        "xl/f.xml": '<s><cellXfs><xf/><xf numFmtId="14"/><xf/></cellXfs></s>',
    }


@pytest.fixture
def both_ways(read, zipped, monkeypatch):
    """Asserts that the two readers agree, and returns whether each run was read in bulk."""

    def outcome(book):
        try:
            found = read(book, header_line=1)
        except InputError as error:
            return str(error)
        raw = found.table._raw_table
        return found.cells, found.lines, found.skipped, found.questions, raw.typed, raw.hidden

    def both_ways(parts, run_bytes):
        taken = []

        def recorded(reader):
            def record(*arguments):
                taken.append((found := reader(*arguments)) is not None)
                return found

            return record

        book = zipped(parts)
        monkeypatch.setattr(archive, "LEAST_RUN_BYTES", 1 << 40)
        careful = outcome(book)
        monkeypatch.setattr(archive, "LEAST_RUN_BYTES", 1)
        monkeypatch.setattr(archive, "RUN_BYTES", run_bytes)
        monkeypatch.setattr(xlsx, "plain_rows", recorded(xlsx_bulk.plain_rows))
        monkeypatch.setattr(xlsx, "plain_strings", recorded(xlsx_bulk.plain_strings))
        assert outcome(book) == careful
        return taken

    return both_ways


@pytest.mark.parametrize("seed", SEEDS)
def test_plain_markup_is_read_in_bulk_and_alike(both_ways, seed):
    assert both_ways(messy_parts(random.Random(seed), plain=True), 1 << 20) == [True, True]


@pytest.mark.parametrize("seed", SEEDS)
def test_any_other_markup_is_read_alike(both_ways, seed):
    draw = random.Random(seed)
    both_ways(messy_parts(draw, plain=False), draw.choice([700, 2000]))


@pytest.mark.parametrize("odd", [*UNUSUAL, *FAULTS])
def test_one_odd_cell_among_plain_ones_is_read_alike(both_ways, odd):
    first = '<row><c t="str"><v>id</v></c><c t="str"><v>sex</v></c></row>'
    sheet = f"<s><sheetData>{first}<row><c><v>1</v></c>{odd}</row></sheetData></s>"
    both_ways(messy_parts(random.Random(0), plain=True) | {"xl/s.xml": sheet}, 1 << 20)


def test_numbers_and_dates_keep_every_digit():
    draw = random.Random(0)
    stored = [f"{draw.uniform(-9, 9) * 10 ** draw.randint(-6, 17):.17g}" for _ in range(3000)]
    stored += [repr(draw.randrange(1, 2**30) / 2 ** draw.randrange(45)) for _ in range(3000)]
    assert xlsx_bulk._numbers(pl.Series(stored)).to_list() == list(map(number_text, stored))
    for from_1904 in (False, True):
        dates = xlsx_bulk._dates(pl.Series(stored), from_1904=from_1904).to_list()
        assert dates == [date_text(float(text), from_1904=from_1904) for text in stored]


def test_a_long_workbook_as_xlsxwriter_writes_it(read, workbook):
    start = dt.datetime(2025, 1, 1, 9, 30)
    rows = [[f"A{n}", "FM"[n % 2], n + 0.25, start + dt.timedelta(n)] for n in range(400)]
    rows[300][2] = "#DIV/0!"
    found = read(workbook("xlsx", [HEADER, *rows], hidden_rows=[200]), hidden_rows="leave_out")
    assert found.cells == [list(map(str, row)) for row in rows if row[0] != "A199"]
