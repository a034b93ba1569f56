import copy

import pytest

from ll144.commands.workspace.columns import replace_column


def naming(header):
    return {
        "columns": {"race": ["Race", header], "race_flags": {header: "asian"}},
        "funnel": {"passed": {"Test": header}, "yes_means": {header: "rejected"}},
        "warranty": {"qualified": header},
        "scores": [{"column": "Fit"}, {"column": header}],
    }


def test_a_replaced_column_is_replaced_wherever_it_is_named():
    replace_column(settings := naming("Old"), "Old", "New")
    assert settings == naming("New")


@pytest.mark.parametrize("key", ["passed", "passed_counts"])
def test_what_cannot_do_without_a_dropped_column_goes_with_it(key):
    scores = [{"column": "Old"}, {"column": "Fit"}, {"column": "Old"}]
    settings = {"funnel": {key: {"Test": "Old", "Call": "Old"}}, "scores": copy.deepcopy(scores)}
    replace_column(settings, "Old", "")
    assert settings == {"scores": [{"column": "Fit"}]}
