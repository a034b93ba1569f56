import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ll144.commands.simulate.breakdown import breakdown
from ll144.commands.simulate.loading import load_spec
from ll144.commands.simulate.pool import draw_pool, score, shortlisted
from ll144.commands.simulate.spec import Rule
from ll144.errors import ConfigError

HEAD = "applicants = 20000\nshortlist = 0.3\n"
SEX = '[[attributes]]\nname = "Sex"\nshares = { Male = 0.7, Female = 0.3 }\n'
REST = """
[[attributes]]
name = "Gap"
shares = { Never = 0, Yes = 0.1, No = 0.9 }
cases = [{ when = { Sex = "Female" }, shares = { Yes = 0.4, No = 0.6 } }]
[[attributes]]
name = "Years"
min = 0
max = 10
decimals = 2
[base]
mean = 50
sd = 10
"""


@pytest.fixture
def spec(tmp_path):
    def load(text):
        (tmp_path / "pool.toml").write_text(text)
        return load_spec(tmp_path / "pool.toml")

    return load


def test_the_pool_follows_the_assumptions(spec):
    pool = draw_pool(spec(HEAD + SEX + REST))
    gaps = dict(pool.group_by("Sex").agg((pl.col("Gap") == "Yes").mean()).iter_rows())
    assert (pool["Sex"] == "Female").mean() == pytest.approx(0.3, abs=0.01)
    assert gaps == pytest.approx({"Male": 0.1, "Female": 0.4}, abs=0.02)
    assert "Never" not in pool["Gap"]
    assert (pool["Years"].mean(), pool["Years"].var()) == pytest.approx((5, 100 / 12), rel=0.02)
    base = pool["Base score"]
    assert (base.mean(), base.std()) == pytest.approx((50, 10), abs=0.2)


def test_adding_an_attribute_changes_no_other_and_a_seed_changes_all(spec):
    alone = draw_pool(spec(HEAD + SEX))["Sex"]
    assert alone.equals(draw_pool(spec(HEAD + SEX + REST))["Sex"])
    assert not alone.equals(draw_pool(spec("seed = 1\n" + HEAD + SEX))["Sex"])


def test_rules_and_what_they_add_by_group_as_worked_by_hand():
    rules = [
        Rule(name="a", when={"Sex": "F", "Years": {"at_least": 2, "under": 5}}, points=-6),
        Rule(name="b", when={"Sex": {"none_of": ["F"]}}, points=0.5, per="Years"),
        Rule(name="c", points=1),
    ]
    pool = pl.DataFrame({"Sex": list("FFFM"), "Years": [1, 2, 5, 4], "Base score": [10.0] * 4})
    pool = pool.with_columns(Score=score(rules), Shortlisted=pl.Series([True, False, True, True]))
    assert pool["Score"].to_list() == [11, 5, 11, 13]
    women, men = breakdown(pool, "Sex", rules)
    assert (women.rules, women.score, women.impact_ratio) == ((-2, 0, 1), 9, pytest.approx(2 / 3))
    assert (men.rules, men.impact_ratio) == ((0, 2, 1), 1)
    assert [g.impact_ratio for g in breakdown(pool, "Sex", rules, ["M"])] == [None, None]


def test_a_share_is_taken_exactly():
    assert shortlisted(pl.Series(range(100)), 0.07).sum() == 7


@given(st.lists(st.integers(0, 5), min_size=1), st.integers(1, 100))
def test_one_is_shortlisted_unless_those_above_fill_the_list(scores, percent):
    expected = [100 * sum(s > own for s in scores) < percent * len(scores) for own in scores]
    assert shortlisted(pl.Series([*scores, None]), percent / 100).to_list() == [*expected, None]


RULE = '[[rules]]\nname = "r"\npoints = 1\n'


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("version = 2\n" + HEAD + SEX, "Upgrade ll144"),
        (HEAD + SEX.replace("0.7", "0.6"), r"1 problem.*attributes\[1\]: .*add up to 0.9"),
        (HEAD + SEX.replace("shares", "share"), 'Did you mean "shares"'),
        (HEAD + SEX.replace("Sex", "Team"), "none is sex or race"),
        (HEAD + SEX.replace("Male", "7"), '"7" could mean more than one'),
        (HEAD + SEX.replace("0.7", "1.7").replace("0.3", "-0.7"), "less than or equal to 1"),
        (HEAD + SEX + RULE.replace("1", "true"), "not true or false"),
        (HEAD + SEX + "[base]\nmean = 3\nsd = -1", "base.sd: .*greater than or equal to 0"),
        (HEAD + SEX + SEX, 'has a column "Sex"'),
        (HEAD + REST + SEX, '"Sex" is not drawn yet'),
        (HEAD + SEX + "[base]\nmean = 3", "needs mean and sd"),
        (HEAD + SEX + RULE + 'when = { Sex = "female" }', 'never "female". Did you mean "Female"'),
        (HEAD + SEX + RULE + "when = \"Sex == 'Female'\"", r"rules\[1\].when: .*must be a table"),
        (HEAD + SEX + RULE + "when = { Sex = { under = 3 } }", "is not a number"),
        (HEAD + SEX + REST + RULE + "when = { Years = 3 }", "is a number. Write"),
        (HEAD + SEX + RULE + 'per = "Sex"', "not an attribute that is a number"),
        (HEAD + 'resume = "{Sx}"\n' + SEX, 'Did you mean "Sex"'),
    ],
)
def test_a_faulty_spec_names_the_place_and_the_fix(spec, text, message):
    with pytest.raises(ConfigError, match=f"(?s)pool.toml: .*{message}"):
        spec(text)
