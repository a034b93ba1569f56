import shutil
from itertools import pairwise
from pathlib import Path

import polars as pl
import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

import ll144
from ll144.config.diagnostics import Diagnostics
from ll144.config.loading import load_config, validated
from ll144.config.method import Method
from ll144.config.model import Config
from ll144.diagnostics.report import appendix
from ll144.diagnostics.report.change import _setting
from ll144.render import pdf
from ll144.render.blocks import Bullets, Callout, Facts, Heading, LineChart, Paragraph, Table, plain
from ll144.render.theme import load_theme
from ll144.report.appendix import record
from ll144.report.page_frame import audit_document
from ll144.report.words import load_words
from ll144.results.audit import Results, public_part

DEMO = Path(__file__).parents[3] / "fixtures" / "demo"


def blocks_of(result):
    words = load_words(result.method)
    assert all(plain(text) for _, text in appendix.verdicts(result, words))
    return [*appendix.section(result, words), *record.section(result, words)]


@pytest.mark.heavy
def test_the_demo_supports_every_topic(tmp_path):
    folder = shutil.copytree(DEMO, tmp_path / "demo")
    named = Diagnostics(
        reasons="Rejection Reason",
        true_outcome="Panel Verdict",
        earlier_results=folder / "earlier-results.json",
    )
    # The demo's counterfactual analysis exists only once `ll144 demo` has made it.
    update = {"diagnostics": named, "counterfactual": Config().counterfactual}
    result = ll144.audit(load_config(folder / "audit.toml").model_copy(update=update))
    blocks = blocks_of(result)
    assert sum(isinstance(block, Heading) and block.level == 1 for block in blocks) == 11
    assert not any(isinstance(block, Bullets) for block in blocks)
    assert result.diagnostics.reasons[0].reasons[0].name == "Employment gap"
    assert any(row.beyond_chance for row in result.diagnostics.change.measures[0].rows)
    assert {x.role for x in result.account.labels if x.column == "Panel Verdict"} == {
        "true_outcome"
    }
    gaps = next(b for b in blocks if isinstance(b, Table) and "in points" in b.columns[0].header)
    assert not any("%" in cell for row in gaps.rows for cell in row)
    # A table may open a page, so a heading or a sentence leads into it, unless it is a chart's.
    for before, block in pairwise(blocks):
        if isinstance(block, Table):
            assert isinstance(before, Heading | Paragraph | Callout | LineChart | Facts)
    assert [use.role for use in result.account.columns[-2:]] == ["reasons", "true_outcome"]
    assert "Employment gap" not in public_part(result).model_dump_json()


def test_each_topic_without_data_says_so_in_a_line():
    frame = pl.DataFrame({"sex": ["Male", "Female"], "selected": ["No", "No"]})
    heading, lines, *_ = blocks_of(ll144.audit(frame))
    assert (heading.text, len(lines.items)) == ("What the data cannot show", 8)


def test_many_measures_keep_it_short():
    rows = [
        (sex, f"Group {n}", 20 + n * (sex == "Male"))
        for sex in ("Male", "Female")
        for n in range(40)
    ]
    frame = pl.DataFrame(rows, schema=["sex", "group", "n"], orient="row")
    result = ll144.audit(
        frame, validated({"columns": {"count": "n"}, "classes": {"column": "group"}}, "")
    )
    assert len(result.diagnostics.small_samples) == 40
    assert sum(isinstance(block, Table) for block in blocks_of(result)) <= 4


COLUMNS = {
    "sex": ["Male", "Female", "Female", "Non-binary", ""],
    "race": ["White", "Black", "Asian", ""],
    "job": ["A", "B"],
    "selected": ["Yes", "No"],
    "score": [-3.5, 0.0, 0.1, 7.0, 1e6],
    "stage": ["One", "Two", "Three"],
    "why": ["", "Gap", "Score", "Gap|Score"],
    "good": ["Yes", "No", ""],
    "n": [1, 4, 20, 300],
}
ROWS = st.lists(st.tuples(*map(st.sampled_from, COLUMNS.values())), min_size=1, max_size=25)


@pytest.mark.heavy
@given(ROWS, st.booleans(), st.booleans(), st.sampled_from([0.5, 0.8, 1.0]))
@settings(max_examples=settings().max_examples // 8, phases=[Phase.generate])
def test_any_data_can_be_stored_and_drawn(rows, lower, strict, threshold):
    method = {"threshold": threshold, "close_under": 1.0}
    tables = {
        "columns": {"count": "n", "by": "job"},
        "selection": {"column": "selected"},
        "scores": [{"column": "score", "lower_is_better": lower}],
        "funnel": {"column": "stage", "stages": COLUMNS["stage"], "tool_decides": "Two"},
        "diagnostics": {"reasons": "why", "true_outcome": "good"},
        "method": method | ({"known_on_both": True, "exclude_small": "Few."} if strict else {}),
    }
    frame = pl.DataFrame(rows, schema=list(COLUMNS), orient="row")
    result = ll144.audit(frame, validated(tables, "audit.toml"))
    assert Results.model_validate_json(result.to_json()).diagnostics == result.diagnostics
    blocks = blocks_of(result)
    for table in (block for block in blocks if isinstance(block, Table)):
        assert {len(row) for row in table.rows} == {len(table.columns)}
    document = audit_document(
        "Appendix", blocks, result, load_words(result.method), confidential=True
    )
    assert pdf.render(document, load_theme()).startswith(b"%PDF")


def counted(header, rows, **tables):
    frame = pl.DataFrame(rows, schema=header.split(), orient="row")
    columns = {"count": "n"} | ({"selected_count": "x"} if "x" in frame.columns else {})
    return blocks_of(ll144.audit(frame, validated({"columns": columns, **tables}, "audit.toml")))


def table_with(header, blocks):
    tables = (block for block in blocks if isinstance(block, Table))
    table = next(t for t in tables if any(header in column.header for column in t.columns))
    return [[plain(cell) for cell in row[:4]] for row in table.rows]


def leads(blocks):
    return " ".join(plain(block.text) for block in blocks if isinstance(block, Paragraph))


@pytest.mark.parametrize(
    ("white", "black", "lowest"),
    [
        ((20, 20, 40), (20, 6, 2), ("Black or African American", 1 / 7)),
        ((700, 200, 100), (2, 2, 36), ("White", 1 / 9)),
    ],
)
def test_the_cutoff_chart_draws_the_gap_that_its_lead_names(white, black, lowest):
    rows = [
        (race, score, n)
        for race, people in (("White", white), ("Black", black))
        for score, n in zip((10, 50, 90), people, strict=True)
    ]
    blocks = counted("race score n", rows)
    [chart] = (block for block in blocks if isinstance(block, LineChart))
    ratio, label = min((y, line.label) for line in chart.lines for _, y in line.points)
    assert (label, ratio) == (lowest[0], pytest.approx(lowest[1]))
    assert f"a ratio of {lowest[1]:.2f}" in leads(blocks)


def test_the_table_of_the_unknown_gives_the_fewest_that_tip_a_ratio():
    # 9 of 23 is the first rate under 0.40 for one, and 90 of 226 for the other.
    rows = [("White", 500, 1000), ("Black", 90, 200), ("Asian", 9, 20), ("", 0, 100)]
    blocks = counted("race x n", rows)
    [table] = (b for b in blocks if isinstance(b, Table) and "Rejected" in b.columns[-1].header)
    fewest = {plain(row[0]): plain(row[-1]) for row in table.rows}
    assert (fewest["Asian"], fewest["Black or African American"]) == ("3 of 100", "26 of 100")


def test_small_samples_list_what_they_count():
    blocks = counted("race x n", [("White", 50, 100), ("Black", 40, 100), ("Asian", 90, 200)])
    assert "1 result hangs on one decision" in leads(blocks)
    [[_, _, now, after]] = table_with("After one", blocks)
    assert (now, after) == ("0.80 · Close to 0.80", "0.78 · Below 0.80, chance not ruled out")
    assert "In 2 of 2 comparisons" in leads(blocks)
    assert [row[1] for row in table_with("Detectable", blocks)] == ["White", "White"]


def test_every_setting_that_may_change_has_a_name():
    words = load_words(Method())
    result = ll144.audit(pl.DataFrame({"sex": ["Male", "Female"], "selected": ["Yes", "No"]}))
    keys = [f"method.{key}" for key in Method.model_fields if key != "fail_under"]
    keys += [f"scope.{k}" for k in type(Config().scope).model_fields if k not in ("start", "end")]
    keys += ["tool.name", "tool.vendor", "record.tool_version", "input.repeats", "data.kind"]
    keys += ["cutoff (selection)", "lower_is_better (scoring)", "ll144"]
    assert [key for key in keys if _setting(key, result, words) == key] == []
    assert _setting("Status: St.name", result, words) == "Status: St.name"
