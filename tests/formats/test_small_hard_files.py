"""Small files that once gave a traceback, or took minutes or gigabytes."""

import pytest

SPACE = "urn:schemas-microsoft-com:office:spreadsheet"
PAGE = "<table><tr><td>id<td>sex<tr><td>1<td>{}</table>"


def spreadsheet(header="", row="", cell=""):
    cells = "<Cell><Data>{}</Data></Cell><Cell {}><Data>{}</Data></Cell>"
    return (
        f'<Workbook xmlns="{SPACE}"><Worksheet><Table>'
        f"<Row {header}>{cells.format('id', '', 'sex')}</Row>"
        f"<Row {row}>{cells.format(1, cell, 'F')}</Row></Table></Worksheet></Workbook>"
    )


@pytest.mark.parametrize("which", ["header", "row"])
def test_a_row_millions_of_rows_down(refusal, which):
    message = refusal(spreadsheet(**{which: 'Index="16000000"'}))
    assert "more than 1,048,576 blank or repeated rows" in message


def test_a_row_that_is_repeated_millions_of_times(refusal, zipped):
    row = '<table-row number-rows-repeated="16000000"><table-cell><p>F</p></table-cell></table-row>'
    message = refusal(zipped({"content.xml": f"<table>{row}</table>"}))
    assert "more than 1,048,576 blank or repeated rows" in message


def test_a_merge_that_runs_far_past_the_last_row(read, refusal):
    assert read(spreadsheet(cell='MergeDown="90000000"')).cells == [["1", "F"]]
    assert "damaged" in refusal(spreadsheet(cell=f'MergeDown="{10**20}"'))


def test_a_long_run_of_blanks_in_a_web_pages_cell(read):
    text = "F" + "\xa0" * 300_000 + "x"
    assert read(PAGE.format(f"{text}\xa0<br>\xa0y")).cells == [["1", f"{text}\ny"]]


def test_a_web_archive_that_is_nested_too_deep(refusal):
    nested = "MIME-Version: 1.0\n" + "Content-Type: message/rfc822\n\n" * 2000
    assert "has no table of data" in refusal(nested)


def test_half_an_emoji_in_a_web_archive(read):
    start = "MIME-Version: 1.0\nContent-Type: text/html; charset=utf-7\n\n"
    assert read(start + PAGE.format("F+2AA-")).cells == [["1", "F?"]]
