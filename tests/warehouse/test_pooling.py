"""Several employers' results as one audit."""

import pytest

from ll144.counting import count_rows
from ll144.errors import InputError
from ll144.intake.source_opening import open_sources
from tests.warehouse.both_ways import Case, figures

COLUMNS = {"id": "ID", "sex": "Sex", "race": "none", "by": "Job"}
SCORED = {"columns": COLUMNS, "scores": [{"column": "Score", "cutoff": 3}]}
ACME = {
    "ID": [1, 2, 3, 4],
    "Sex": ["Female", "Male", "Female", "Male"],
    "Job": ["Sales", "Sales", "IT", "IT"],
    "Score": [0.1, 0.2, 3.0, 4.0],
    "Passed": [0, 0, 1, 1],
}
ZENITH = {
    "ID": [1, 2, 3, 4, 5],
    "Sex": ["F", "M", "F", "M", "F"],
    "Job": ["SALES", "Legal", " IT", "SALES", "Legal"],
    "Score": [5.0, 6.0, 7.0, 8.0, None],
    "Passed": [1, 0, 1, 1, 0],
}
ENGINES = [
    "duck",
    pytest.param("postgres", marks=pytest.mark.heavy),
    pytest.param(
        "spark", marks=[pytest.mark.heavy, pytest.mark.spark, pytest.mark.filterwarnings("ignore")]
    ),
]


class Pool:
    def __init__(self, settings, engine, folder):
        self.cases = [Case(settings, {"applicants": table}) for table in (ACME, ZENITH)]
        self.named = Case(settings | {"input": {"employers": ["Acme", "Zenith"]}}, {})
        self.engine, self.folder = engine, folder

    def results(self, name, **flags):
        paths = [self.folder / f"{name} {at}.csv" for at in range(2)]
        pairs = zip(self.cases, paths, strict=True)
        return [case.result(self.engine, path, **flags) for case, path in pairs]

    def check(self, results):
        files = []
        for at, case in enumerate(self.cases):
            files.append(case.exports(self.folder)[0].rename(self.folder / f"rows {at}.csv"))
        config = self.named.config(files)
        counted = self.named.from_counts(*results)
        assert figures(counted) == figures(count_rows(config, open_sources(config)))
        return counted


def test_selection_pools_as_it_is(duck, tmp_path):
    pool = Pool({"columns": COLUMNS, "selection": {"column": "Passed"}}, duck, tmp_path)
    employers = pool.check(pool.results("counts")).account.employers
    assert [(one.name, one.people) for one in employers] == [("Zenith", 5), ("Acme", 4)]


def test_scores_at_each_employers_own_median_are_refused(duck, tmp_path):
    pool = Pool(SCORED, duck, tmp_path)
    results = pool.results("counts")
    with pytest.raises(
        InputError, match=r"(?s)--scores distribution.*--scores exact.*person-level"
    ):
        pool.named.from_counts(*results)
    with pytest.raises(InputError, match="needs a result of --scores distribution from each"):
        pool.results("second", after=results)


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize("way", ["distribution", "exact"])
def test_scores_pool_in_either_way(way, engine, request, tmp_path):
    pool = Pool(SCORED, request.getfixturevalue(engine), tmp_path)
    results = pool.results("first", scores=way)
    if way == "distribution":
        results = pool.results("second", after=results)
    medians = {s.segment: s.median.value for s in pool.check(results).tally.slices if s.median}
    assert medians == {"": 4.5, "IT": 4, "Legal": 6, "Sales": 2.6}


@pytest.mark.heavy
def test_a_shared_median_is_refused_when_an_employer_is_missing(duck, tmp_path):
    pool = Pool(SCORED, duck, tmp_path)
    second = pool.results("second", after=pool.results("first", scores="distribution"))
    with pytest.raises(InputError, match="is not their median, so a result is missing"):
        pool.cases[0].from_counts(second[0])
