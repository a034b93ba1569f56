import datetime as dt
import gzip
import io
import struct

import pytest
import xlwt

every_kind = pytest.mark.parametrize("kind", ["xlsx", "xls", "ods", "xlsb", "xml"])
DATA = [["id", "sex"], [1, "F"], [2, "M"]]
NOTES = [["About"], ["Pulled in March"]]


@every_kind
def test_cells_of_every_type(read, workbook, kind):
    rows = [
        ["id", "score", "selected", "applied"],
        ["007", 0.1234567890123, True, dt.date(2025, 3, 4)],
        [7, 85.0, False, dt.datetime(2025, 3, 4, 23, 59, 59)],
        [" é\xa0", "#DIV/0!", None, "soon"],
    ]
    found = read(workbook(kind, rows))
    assert found.cells == [
        ["007", "0.1234567890123", "true", "2025-03-04"],
        ["7", "85", "false", "2025-03-04 23:59:59"],
        ["é", "#DIV/0!", "", "soon"],
    ]
    assert found.rows.decimal == {"id": ".", "score": "."}
    assert (found.table.name, found.table.place) == ('export [1].dat, sheet "Data"', "row")


@every_kind
def test_text_among_whole_numbers_has_no_known_decimal_mark(read, workbook, kind):
    assert read(workbook(kind, [["applicants"], [815], ["2.815"]])).rows.decimal == {}


@every_kind
def test_late_text_is_kept_and_close_scores_stay_apart(read, workbook, kind):
    rows = [["score"], *([0.5 + n / 2**40] for n in range(1600)), ["pending"]]
    *scores, last = read(workbook(kind, rows)).cells
    assert last == ["pending"]
    assert len({score for (score,) in scores}) == 1600


@every_kind
def test_rows_are_numbered_as_on_screen(read, workbook, kind):
    rows = [[], [None, "Flow"], [], [None, "id", "sex", "score"], [None, 1, "F", 2], []]
    rows += [[None, 2, "M", 3, None, "check"], [None, "Total", None, 5], [None, "Confidential"]]
    found = read(workbook(kind, rows), "sex")
    assert found.lines == [5, 7]
    assert found.skipped == {"title": [2], "blank": [1, 3, 6], "totals": [8], "footer": [9]}


@every_kind
def test_a_merged_cell_holds_for_all_that_it_covers(read, workbook, kind):
    rows = [["Flow"], ["job", "sex", "race"], ["Sales", "F", "Asian"], [None, "Declined", None]]
    rows += [[None, "M", "White"], [None, "M", "Asian"], ["Confidential"]]
    merges = [(0, 0, 0, 2), (2, 4, 0, 0), (3, 3, 1, 2), (6, 6, 0, 2)]
    assert read(workbook(kind, rows, merges=merges)).cells == [
        ["Sales", "F", "Asian"],
        ["Sales", "Declined", "Declined"],
        ["Sales", "M", "White"],
        ["", "M", "Asian"],
    ]


@every_kind
def test_several_sheets_of_data_are_never_guessed(read, refusal, workbook, kind):
    book = workbook(kind, {"2023": DATA, "2024": DATA[:2], "Empty": []})
    assert 'data on 2 sheets: "2023", "2024". Say which to read' in refusal(book)
    assert read(book, sheet="2024").cells == [["1", "F"]]
    assert 'no sheet "2025"' in refusal(book, sheet="2025")


@every_kind
def test_the_only_sheet_with_known_names_is_read(read, workbook, kind):
    table = read(workbook(kind, {"Notes": NOTES, "People": DATA})).table
    assert table.name.endswith('sheet "People"')
    assert table.description.endswith('known column names (not read: "Notes")')


@every_kind
def test_a_hidden_sheet_is_read_only_by_name(read, refusal, workbook, kind):
    book = workbook(kind, {"New": DATA[:2], "Old": DATA}, hidden=["Old"])
    assert read(book).table.description.endswith('(not read: "Old")')
    assert len(read(book, sheet="old").cells) == 2
    assert '(hidden: "Old")' in refusal(workbook(kind, {"A": NOTES, "Old": DATA}, hidden=["Old"]))


@every_kind
def test_a_shifted_row(refusal, workbook, kind):
    assert "row 4: there is a value in column 3" in refusal(workbook(kind, [*DATA, [3, "x", "F"]]))


@every_kind
def test_empty_and_truncated_workbooks(read, refusal, workbook, kind):
    assert "is empty" in refusal(workbook(kind, []))
    assert "no rows of data" in refusal(workbook(kind, DATA[:1]))
    book = workbook(kind, DATA)
    assert "truncated" in refusal(book[: len(book) // 2])
    assert len(read(gzip.compress(book)).cells) == 2


@pytest.fixture
def raw_xlsx(zipped):
    def raw_xlsx(rows, strings="", properties=""):
        links = {"worksheet": "/xl/s.xml", "sharedStrings": "t.xml", "styles": "f.xml"}
        return zipped(
            {
                "xl/workbook.xml": f'<w>{properties}<sheet name="S" r:id="worksheet"/></w>',
                "xl/_rels/workbook.xml.rels": "<r>{}</r>".format(
                    "".join(
                        f'<Relationship Id="{kind}" Type="a/{kind}" Target="{part}"/>'
                        for kind, part in links.items()
                    )
                ),
                "xl/t.xml": f"<sst><si><t>score</t></si>{strings}</sst>",
                "xl/f.xml": '<s><numFmts><numFmt numFmtId="164" formatCode="[Red]0 &quot;days'
                '&quot;"/></numFmts><cellXfs><xf/><xf numFmtId="14"/><xf numFmtId="164"/>'
                "</cellXfs></s>",
                "xl/s.xml": f'<s><row><c t="s"><v>0</v></c></row>{rows}</s>',
            }
        )

    return raw_xlsx


@pytest.mark.parametrize(
    ("cell", "text"),
    [
        ('<c t="inlineStr"><is><r><t>Fe</t></r><r><t>male</t></r></is></c>', "Female"),
        ('<c t="inlineStr"><v>21</v><is><t>21</t></is></c>', "21"),
        ('<c t="inlineStr"><is><r><t>Ma</t></r><r><t>le</t></r></is><v>0</v></c>', "Male"),
        ('<c t="inlineStr"><v>21</v><is><t/></is></c>', "21"),
        ('<c t="s"><v>1</v><is><t>other</t></is></c>', "a\tb"),
        ("<c><is><t>21.0</t></is><v>21.04</v></c>", "21.04"),
        ("<c><is><t>Male</t></is></c>", "Male"),
        ('<x:c t="s"><x:v>1</x:v></x:c>', "a\tb"),
        ("<c><v>0.30000000000000004</v></c>", "0.30000000000000004"),
        ("<c><v>12345678901234567</v></c>", "12345678901234567"),
        ("<c><f>A1</f><v/></c>", "#FORMULA NOT CALCULATED"),
        ('<c s="1"><v>1</v></c>', "1904-01-02"),
        ('<c s="2"><v>45000</v></c>', "45000"),
    ],
)
def test_xlsx_as_other_programs_write_it(read, raw_xlsx, cell, text):
    strings = "<si><t>a_x0009_b</t><rPh><t>sound</t></rPh></si>"
    book = raw_xlsx(f"<row>{cell}</row>", strings, '<workbookPr date1904="1"/>')
    assert read(book).cells == [[text]]


def test_a_far_cell_is_refused_without_filling_memory(refusal, raw_xlsx):
    book = raw_xlsx('<row r="1048576"><c r="XFD1048576"><v>1</v></c></row>')
    assert "5,000 columns, which is the limit: row 1,048,576 has a value in column 16,384" in (
        refusal(book)
    )


@pytest.mark.parametrize("kind", ["xlsx", "xlsb", "xml"])
@pytest.mark.parametrize("space", [" ", "\xa0\u200b"])
def test_a_stray_space_in_a_far_cell_is_nothing(read, workbook, kind, space):
    far = [*[None] * 16_381, space]
    found = read(workbook(kind, [DATA[0] + far, DATA[1], DATA[2] + far, [], [None, None, *far]]))
    assert (found.cells, found.skipped) == ([["1", "F"], ["2", "M"]], {})


def test_a_space_that_fills_the_rest_of_an_ods_sheet_is_nothing(read, zipped):
    rest = '<table-cell number-columns-repeated="16383"><p><s/></p></table-cell></table-row>'
    rows = (f"<table-row><table-cell><p>{text}</p></table-cell>{rest}" for text in ("sex", "F"))
    empty = f'<table-row number-rows-repeated="1048574">{rest}'
    book = zipped({"content.xml": f'<d><table name="S">{"".join(rows)}{empty}</table></d>'})
    assert read(book).cells == [["F"]]


@pytest.mark.parametrize("stray", [" ", "check"])
def test_a_far_cell_does_not_count_for_every_row(read, refusal, workbook, monkeypatch, stray):
    monkeypatch.setattr("ll144.formats.cells.MAX_CELLS", 1000)
    rows = [DATA[0], [0, "F", *[None] * 200, stray], *([n, "M"] for n in range(1, 20))]
    assert len(read(workbook("xlsx", rows)).cells) == 20
    assert "spans more than" in refusal(workbook("xlsx", [[*"abcdefghij" * 6], *[[1]] * 20]))


@pytest.mark.parametrize("count", [0, 1, 62, 64, 10**6, -1])
def test_an_xls_file_that_miscounts_its_shared_strings(read, workbook, count):
    # Long enough to run over several records, at one byte a character and at two.
    rows = [["id", "job"], *([n, f"{n}" + "aŁ"[n % 2] * 250] for n in range(60)), [60, "x" * 9000]]
    book = workbook("xls", rows)
    at = book.index(struct.pack("<ii", 63, 63)) + 4
    book = book[:at] + struct.pack("<i", count) + book[at + 4 :]
    assert read(book).cells == [[str(n), job] for n, job in rows[1:]]


def test_an_xls_file_that_miscounts_formatted_strings(read):
    book = xlwt.Workbook()
    sheet = book.add_sheet("Data")
    for row, pieces in enumerate([("s", "ex"), ("Fe", "male"), ("Ma", "le")]):
        sheet.write_rich_text(row, 0, [(piece, xlwt.easyfont("bold on")) for piece in pieces])
    book.save(buffer := io.BytesIO())
    records = buffer.getvalue()
    wrong = records.replace(struct.pack("<ii", 3, 3), struct.pack("<ii", 3, 9))
    assert wrong != records
    assert read(wrong).cells == [["Female"], ["Male"]]


def test_ods_repeats_rows_and_cells_and_keeps_comments_out(read, refusal, zipped):
    def book(repeats):
        return zipped(
            {
                "content.xml": '<d><table name="S"><table-row><table-cell><p>sex</p></table-cell>'
                "<table-cell><p>race</p></table-cell></table-row>"
                f'<table-row number-rows-repeated="2">'
                f'<table-cell number-columns-repeated="{repeats}">'
                "<annotation><p>ask</p></annotation><p>Not<s/><span>given</span></p></table-cell>"
                "</table-row></table></d>"
            }
        )

    assert read(book(2)).cells == [["Not given", "Not given"]] * 2
    assert "more than 5,000 columns" in refusal(book(1_000_000))


def test_an_xls_file_of_bare_records(read):
    def record(kind, data):
        return struct.pack("<HH", kind, len(data)) + data

    def cell(row, column, value):
        place = struct.pack("<3H", row, column, 0)
        if isinstance(value, str):
            return record(0x204, place + struct.pack("<H", len(value)) + value.encode())
        return record(0x203, place + struct.pack("<d", value))

    cells = (cell(r, c, value) for r, row in enumerate(DATA) for c, value in enumerate(row))
    book = record(0x809, struct.pack("<4H", 0, 0x10, 0, 0)) + b"".join(cells) + record(10, b"")
    assert read(book).cells == [["1", "F"], ["2", "M"]]
