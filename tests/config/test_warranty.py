import pytest

from ll144.commands.warranty import terms_template
from ll144.config.loading import load_config
from ll144.config.warranty import Contract, Warranty
from ll144.errors import ConfigError

POOL = "pool.shares.sex = { female = 0.2, male = 0.8 }"


@pytest.fixture
def terms(tmp_path):
    def load(text, heading="[warranty]\n"):
        (tmp_path / "audit.toml").write_text(heading + text, encoding="utf-8")
        return load_config(tmp_path / "audit.toml").warranty

    return load


def test_the_template_gives_the_defaults(terms):
    started = terms(terms_template(), heading="")
    assert started.model_dump() == Warranty().model_dump()
    assert (started.floor, started.minimum_size, started.needs_significance) == (0.8, 50, False)


def test_the_template_shows_every_key():
    # The baseline follows from qualified and the pool, so the template need not ask twice.
    for key in {*Warranty.model_fields, *Contract.model_fields}:
        assert f"{key} = " in terms_template() or f"[warranty.{key}]" in terms_template()


@pytest.mark.parametrize(
    ("text", "baseline"),
    [
        ("", "applicants"),
        ('qualified = " "', "applicants"),
        ('qualified = "Meets"', "qualified"),
        (POOL, "pool"),
    ],
)
def test_the_baseline_follows_from_what_is_named(terms, text, baseline):
    assert terms(text).baseline == baseline


def test_answers_may_be_yes_and_no(terms):
    contract = terms('contract = { indemnity = true, audit_right = "No", warranty = "" }').contract
    assert (contract.indemnity, contract.audit_right) == ("present", "absent")
    assert contract.warranty == "unknown"


def test_rounded_shares_are_accepted(terms):
    pool = terms("pool.shares.Race = { white = 0.333, Black = 0.333, asian = 0.333 }")
    assert pool.covered == ("race",)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("pool.shares.sex = { female = 0.2, male = 0.79 }", "add up to 0.99, not 1"),
        ("pool.shares.sex = { female = 0.3, male = 0.8 }", "add up to 1.1, not 1"),
        ("pool.shares.sex = { female = 20, male = 80 }", "Write 20% as 0.20"),
        ("pool.shares.sex = { female = -0.2, male = 1.2 }", "between 0 and 1"),
        ("pool.shares.sex = { femal = 0.2, male = 0.8 }", 'Did you mean "female"'),
        ("pool.shares = { female = 0.2, male = 0.8 }", "must name the table first"),
        (
            POOL + '\npool.shares.intersectional = { "male+white" = 0.5, "female+white" = 0.5 }',
            'gives "male" 0.5 in all, and shares.sex gives 0.8',
        ),
        (POOL + '\nqualified = "Meets"', "two baselines"),
        (POOL + '\ngroups = ["race"]', "which groups leaves out"),
        (POOL + '\nsegments = ["A", "B"]', "cannot describe several segments"),
        ('qualified = "Meets"\nnames_published_audit = true', "counts all applicants"),
        ("start = 2025-06-01\nend = 2025-01-01", "is after end"),
        ("found_on = 2025-06-01\nnotified_on = 2025-01-01", "is before found_on"),
        ("start = 2025-06-01\nfound_on = 2025-01-01", "is before start"),
        ('clause = "9.2"\ncontract.warranty = "absent"', "there is no warranty"),
        ('groups = ["sex", "Sex"]', "twice"),
        ('groups = ["gender"]', 'Write "sex" instead'),
        ('groups = ["black"]', 'Write "race" instead'),
        ("floor = 80", "warranty.floor"),
        ("floor = true", "must be a number"),
        ("cure_days = -1", "warranty.cure_days"),
        ('contract.indemnity = "maybe"', "warranty.contract.indemnity"),
    ],
)
def test_contradictory_terms_are_refused(terms, text, message):
    with pytest.raises(ConfigError, match=message):
        terms(text)
