"""Small synthetic audits, for the tests of what is written from them."""

import csv
import shutil

import ll144
from ll144.commands.demo import write_counterfactual_example
from ll144.resources import bundled

# Sex, race, applicants, selected.
COUNTS = (
    ("Male", "White", 1200, 480),
    ("Female", "White", 1000, 370),
    ("Male", "Black or African American", 400, 112),
    ("Female", "Black or African American", 350, 77),
    ("Male", "Asian", 300, 105),
    ("Female", "Hispanic or Latino", 250, 95),
    ("Female", "Two or More Races", 6, 5),
    ("", "White", 41, 9),
    ("Male", "", 23, 4),
)

CONFIG = """\
[audit]
date = 2026-03-02
employer = "Example Employer"
[tool]
name = "Example Screener"
[data]
synthetic = true
[input]
files = ["counts.csv"]
[columns]
count = "People"
selected_count = "Chosen"
"""


def write_rows(path, header, rows):
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows((header, *rows))
    return path


def counted(folder, rows=COUNTS, more=""):
    """An audit.toml for `rows`, which may each end in a segment. `more` goes after [columns]."""
    segmented = len(rows[0]) == 5
    write_rows(
        folder / "counts.csv", ("Sex", "Race", "People", "Chosen", *["Site"] * segmented), rows
    )
    (folder / "audit.toml").write_text(
        CONFIG + 'by = "Site"\n' * segmented + more, encoding="utf-8"
    )
    return folder / "audit.toml"


def reported(config, **flags):
    """The folder of the report of `config`."""
    ll144.audit(config, **flags).write()
    return config.parent / "audit-report"


def demo(folder, **flags):
    shutil.copytree(bundled("fixtures/demo"), folder, dirs_exist_ok=True)
    write_counterfactual_example(folder)
    return reported(folder / "audit.toml", **flags)
