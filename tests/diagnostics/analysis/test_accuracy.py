from random import Random
from statistics import median

import numpy as np
import pytest

from ll144.errors import InputError

NAMED = {"true_outcome": "good"}


def test_agrees_with_fairlearn(audit):
    metrics = pytest.importorskip("fairlearn.metrics")
    random, rows = Random(9), []
    for race in ["White", "Black", "Asian"] * 250:
        merit, known = random.gauss(0, 1), random.random() < 0.7
        score = merit + random.gauss(-0.6 * (race == "Black"), 1)
        rows.append((race, score, score > 0.5, merit > 0 if known else None))
    found = audit("race score selected good", rows, diagnostics=NAMED).diagnostics.accuracy
    middle = median(row[1] for row in rows)
    race, score, selected, good = map(
        np.array, zip(*(r for r in rows if r[3] is not None), strict=True)
    )

    for measure, predicted in zip(found.measures, (selected, score > middle), strict=True):
        [table], given = measure.tables, {"y_true": good, "y_pred": predicted}
        given["sensitive_features"] = race
        rates = {"true": metrics.true_positive_rate, "false": metrics.false_positive_rate}
        theirs = metrics.MetricFrame(metrics=rates, **given).by_group
        assert len(table.rows) == 3
        for row in table.rows:
            ours = [row.true_positive.rate, row.false_positive.rate]
            assert ours == pytest.approx(list(theirs.loc[row.category.title()]))
        assert (
            table.equal_opportunity_difference,
            table.equalised_odds_difference,
        ) == pytest.approx(
            (
                metrics.equal_opportunity_difference(**given),
                metrics.equalized_odds_difference(**given),
            )
        )

    [calibration] = found.calibrations
    assert len(calibration.bands) == 4
    for row in calibration.rows:
        for band, rate in zip(calibration.bands, row.rates, strict=True):
            low = -np.inf if band.worst is None else band.worst
            high = np.inf if band.best is None else band.best
            inside = (race == row.category.title()) & (score >= low) & (score < high)
            assert (rate.people, rate.events) == (inside.sum(), good[inside].sum())


def test_outcomes_only_for_the_selected(audit, prose):
    cases = [("Yes", "Yes", 30), ("Yes", "No", 10), ("No", "", 60)]
    rows = [(sex, *case) for sex in ("Male", "Female") for case in cases]
    result = audit("sex selected good n", rows, diagnostics=NAMED)
    found = result.diagnostics.accuracy
    assert found.measures[0].tables == ()
    assert [rate and rate.rate for rate in found.calibrations[0].rows[0].rates] == [None, 0.75]
    assert "only for people who were selected" in prose(result)


def test_labels_that_are_not_yes_or_no(audit):
    rows = [("Male", "Yes", "Strong"), ("Female", "No", "No"), ("Female", "No", "Too soon")]
    with pytest.raises(InputError, match=r"(?s)2 values in column \"good\".*true_outcome_labels"):
        audit("sex selected good", rows, diagnostics=NAMED)
    labels = {"true_outcome_labels": {"strong": "yes", "Too soon": "unknown"}}
    found = audit("sex selected good", rows, diagnostics=NAMED | labels).diagnostics.accuracy
    assert found.people == 2
    assert found.measures[0].tables[0].rows == (), "so few would reveal someone's outcome"
