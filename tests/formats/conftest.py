import io
import zipfile

import pytest

from ll144.errors import InputError
from ll144.formats import LINE, ReadOptions, open_table

KNOWN = {"id", "sex", "gender", "race", "selected", "score", "applicants", "hispanic", "job"}


class Read:
    """A whole table, in shapes that are easy to compare."""

    def __init__(self, table, columns):
        self.table = table
        self.rows = table.read(columns or table.columns)
        self.cells = [list(row) for row in self.rows.frame.drop(LINE).rows()]
        self.lines = self.rows.frame[LINE].to_list()
        self.skipped = {item.reason: list(item.lines) for item in self.rows.skipped}


@pytest.fixture(scope="session")
def read(tmp_path_factory):
    """Read text, bytes, a path or a frame. A file's name never tells its format."""
    folder = tmp_path_factory.mktemp("formats")

    def read(content, *columns, **options):
        if isinstance(content, str | bytes):
            data = content.encode() if isinstance(content, str) else content
            content = folder / "export [1].dat"
            content.write_bytes(data)
        options.setdefault("expected", lambda cell: cell.lower() in KNOWN)
        return Read(open_table(content, ReadOptions(**options)), columns)

    return read


@pytest.fixture(scope="session")
def refusal(read):
    def refusal(content, *columns, **options):
        with pytest.raises(InputError) as caught:
            read(content, *columns, **options)
        return str(caught.value)

    return refusal


@pytest.fixture(scope="session")
def zipped():
    def zipped(parts):
        buffer = io.BytesIO()
        with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
            for name, content in parts.items():
                archive.writestr(name, content)
        return buffer.getvalue()

    return zipped


@pytest.fixture(scope="session")
def workbook():
    """Write sheets of rows as xlsx, xls or ods, each with a library that the reader does not use.

    A merge is (first row, last row, first column, last column), from 0, on the first sheet.
    """

    def workbook(kind, sheets, *, hidden=(), merges=()):
        buffer = io.BytesIO()
        sheets = sheets if isinstance(sheets, dict) else {"Data": sheets}
        {"xlsx": _xlsx, "xls": _xls, "ods": _ods}[kind](buffer, sheets, hidden, merges)
        return buffer.getvalue()

    return workbook


def _cells(rows):
    return [(r, c, v) for r, row in enumerate(rows) for c, v in enumerate(row) if v is not None]


def _xlsx(buffer, sheets, hidden, merges):
    import xlsxwriter

    with xlsxwriter.Workbook(buffer, {"default_date_format": "d/m/yy", "in_memory": True}) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for top, bottom, left, right in merges:
                sheet.merge_range(top, left, bottom, right, "")
            for r, c, value in _cells(rows):
                if value == "#DIV/0!":
                    sheet.write_formula(r, c, "=1/0", None, value)
                else:
                    sheet.write(r, c, value)
            sheet.hide() if name in hidden else sheet.activate()


def _xls(buffer, sheets, hidden, merges):
    import xlwt

    book, date = xlwt.Workbook(), xlwt.easyxf(num_format_str="d/m/yy")
    for name, rows in sheets.items():
        sheet = book.add_sheet(name, cell_overwrite_ok=True)
        sheet.visibility = int(name in hidden)
        for merge in merges:
            sheet.merge(*merge)
        for r, c, value in _cells(rows):
            if value == "#DIV/0!":
                sheet.row(r).set_cell_error(c, value)
            else:
                sheet.write(r, c, value, *([date] if hasattr(value, "year") else []))
    book.save(buffer)


def _ods(buffer, sheets, hidden, merges):
    from odf import opendocument, style, table, text

    book = opendocument.OpenDocumentSpreadsheet()
    unseen = style.Style(name="unseen", family="table")
    unseen.addElement(style.TableProperties(display="false"))
    book.automaticstyles.addElement(unseen)
    spans = {
        (top, left): {"numberrowsspanned": low - top + 1, "numbercolumnsspanned": end - left + 1}
        for top, low, left, end in merges
    }
    for name, rows in sheets.items():
        sheet = table.Table(name=name, **({"stylename": unseen} if name in hidden else {}))
        for r, row in enumerate(rows):
            line = table.TableRow()
            for c, value in enumerate(row):
                cell = table.TableCell(**_ods_type(value), **spans.get((r, c), {}))
                if value is not None:
                    cell.addElement(text.P(text=value if isinstance(value, str) else "shown"))
                line.addElement(cell)
            line.addElement(table.TableCell(numbercolumnsrepeated=16_000))
            sheet.addElement(line)
        sheet.addElement(table.TableRow(numberrowsrepeated=1_000_000))
        book.spreadsheet.addElement(sheet)
    book.write(buffer)


def _ods_type(value):
    if isinstance(value, bool):
        return {"valuetype": "boolean", "booleanvalue": value}
    if isinstance(value, int | float):
        return {"valuetype": "float", "value": repr(value)}
    if hasattr(value, "year"):
        return {"valuetype": "date", "datevalue": value.isoformat()}
    return {} if value is None else {"valuetype": "string"}
