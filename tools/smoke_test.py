"""Use each dependency through an installed ll144, in an empty folder. `.ci/versions` runs this.

    python -I smoke_test.py lowest|newest

With `lowest`, each dependency must also be installed at exactly its declared lower bound.
"""

import csv
import importlib
import json
import os
import pkgutil
import platform
import re
import shlex
import struct
import sys
import traceback
from http.server import BaseHTTPRequestHandler, HTTPServer
from importlib import metadata
from pathlib import Path
from subprocess import PIPE, STDOUT, Popen
from threading import Thread
from urllib.request import HTTPCookieProcessor, build_opener

import xlsxwriter
from click.testing import CliRunner
from packaging.requirements import Requirement
from packaging.version import Version

import ll144
from ll144.cli import main

SYNTHETIC = [
    ("ID", "Gender", "Race", "Selected"),
    *((f"f{n}", "Female", "White", "Yes" if n < 10 else "No") for n in range(40)),
    *((f"m{n}", "Male", "Asian", "Yes" if n < 30 else "No") for n in range(60)),
]
CONFIG = """
[columns]
id = "ID"
sex = "Gender"
race = "Race"
hispanic = "none"
[selection]
column = "Selected"
"""


def run(line: str, exit_code: int = 0) -> str:
    done = CliRunner().invoke(main, shlex.split(line), catch_exceptions=False)
    assert done.exit_code == exit_code, f"ll144 {line}: exit {done.exit_code}\n{done.output}"
    return done.stdout


def audit_synthetic(arguments: str) -> None:
    printed = run(f"audit {arguments} --format csv")
    assert "sex,female,40,10," in printed, printed
    assert "sex,male,60,30," in printed, printed


def read_as_contract(notice: str) -> None:
    """The demo's notice of a breach quotes the warranty."""
    assert "Promised: Adverse impact warranty" in run(f"warranty {notice}", exit_code=3)


def bounds() -> None:
    faults = []
    for needed in map(Requirement, metadata.requires("ll144") or ()):
        if needed.marker and not needed.marker.evaluate({"extra": ""}):
            continue
        installed = Version(metadata.version(needed.name))
        if [Version(x.version) for x in needed.specifier if x.operator == ">="] != [installed]:
            faults.append(f"{needed}: the lowest that installs is {installed}. Declare that.")
    assert not faults, "\n".join(faults)


def imports() -> None:
    assert Path(ll144.__file__).is_relative_to(sys.prefix), ll144.__file__
    for module in pkgutil.walk_packages(ll144.__path__, "ll144."):
        importlib.import_module(module.name)


def demo() -> None:
    run("demo")
    os.chdir("ll144-demo")
    run("verify audit-report/public/summary.pdf")


def workbooks() -> None:
    with xlsxwriter.Workbook("small.xlsx") as book:
        sheet = book.add_worksheet()
        for at, row in enumerate(SYNTHETIC):
            sheet.write_row(at, 0, row)
    audit_synthetic("small.xlsx --language es --trace --out from-xlsx")
    # The bare records of the first .xls format: the start, a label for each cell, and the end.
    cells = (
        struct.pack("<4H3xB", 4, 8 + len(text), r, c, len(text)) + text.encode()
        for r, row in enumerate(SYNTHETIC)
        for c, text in enumerate(row)
    )
    start, end = struct.pack("<4H", 9, 4, 2, 0x10), struct.pack("<2H", 10, 0)
    Path("small.xls").write_bytes(b"".join([start, *cells, end]))
    run("init small.xls --out from-xls.toml")
    assert '"Gender"' in Path("from-xls.toml").read_text("utf-8")


def word_files() -> None:
    run("warranty audit.toml --out to-vendor", exit_code=1)
    read_as_contract("to-vendor/warranty-notice.docx")
    run("counterfactual make resumes --perturb names=black_female --file-type docx --out as-word")


def published_audits() -> None:
    run("check audit-report/public/summary.pdf --out checked")
    run("check audit-report/public/summary.html")
    read_as_contract("to-vendor/warranty-notice.pdf")


def careers_page() -> None:
    run("post tools.toml --as-of 2026-03-16 --out careers")
    (calendar,) = Path("careers").rglob("*.ics")
    assert b"BEGIN:VALARM" in calendar.read_bytes()


def statistics() -> None:
    run("power --rate 30% --share 8% --reference-share 45% --applicants 1200")
    run('retrieval applicants.csv --query "Job Family" --depth 50')


class Scorer(BaseHTTPRequestHandler):
    def do_POST(self) -> None:
        body = self.rfile.read(int(self.headers["Content-Length"]))
        self.send_response(200)
        self.end_headers()
        self.wfile.write(json.dumps({"score": len(body)}).encode())

    def log_message(self, *_: object) -> None:
        pass


def endpoint() -> None:
    run("counterfactual make resumes/synthetic-01.txt --perturb names=black_female --out kit")
    with HTTPServer(("127.0.0.1", 0), Scorer) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        run(f"counterfactual run kit --url http://127.0.0.1:{server.server_port}/")
        server.shutdown()


def app() -> None:
    command = [Path(sys.executable).with_name("ll144"), "app", "work", "--no-browser", "--port=0"]
    with Popen(command, stdout=PIPE, stderr=STDOUT, text=True) as server:
        try:
            said = ""
            for line in server.stdout:
                said += line
                if found := re.search(r"(http://127\.0\.0\.1:\d+)/\?token=\S+", line):
                    break
            else:
                raise AssertionError(said)
            browser = build_opener(HTTPCookieProcessor())
            for address in (found[0], f"{found[1]}/new-audit", f"{found[1]}/help/app"):
                with browser.open(address, timeout=120) as page:
                    assert b"</html>" in page.read(), address
        finally:
            server.terminate()


def query() -> None:
    import duckdb

    for dialect in ("postgres", "spark", "snowflake", "bigquery"):
        run(f"sql audit.toml --dialect {dialect} --table t")
    with Path("small.csv").open("w", newline="") as file:
        csv.writer(file).writerows(SYNTHETIC)
    Path("small.toml").write_text(CONFIG)
    duckdb.sql("CREATE TABLE t AS FROM 'small.csv'")
    duckdb.sql(run("sql small.toml --dialect duckdb --table t")).write_csv("counts.csv")
    audit_synthetic("counts.csv small.toml --out from-counts")


if __name__ == "__main__":
    (end,) = sys.argv[1:]
    os.environ["no_proxy"] = "127.0.0.1"
    checks = [imports, demo, workbooks, word_files, published_audits, careers_page, statistics]
    # The test suite runs the query with the newest sqlglot, and DuckDB may lag behind Python.
    checks += [endpoint, app, *([query, bounds] if end == "lowest" else [])]
    print(f"Python {platform.python_version()}, with the {end} version of each dependency")
    failed = False
    for check in checks:
        try:
            check()
        except Exception:
            failed = True
            print(f"  FAILED {check.__name__}\n{traceback.format_exc()}", flush=True)
        else:
            print(f"  ok {check.__name__}", flush=True)
    sys.exit(failed)
