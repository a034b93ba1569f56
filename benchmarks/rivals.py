"""The two scripts that ll144 is compared with: python benchmarks/rivals.py floor|fairlearn FILE"""

import sys


def floor(file: str) -> None:
    """The least that any audit must do: one streaming pass that counts."""
    import polars as pl

    if file.endswith(".xlsx"):
        rows = pl.read_excel(file).lazy()
    elif file.endswith("join.toml"):
        ats, answers = (file.replace("join.toml", f"{part}.csv") for part in ("ats", "self-id"))
        rows = pl.scan_csv(ats).join(pl.scan_csv(answers), on="id", how="left")
    else:
        rows = pl.scan_csv(file)
    counts = rows.group_by("sex", "race").agg(pl.len(), pl.col("selected").sum())
    print(counts.collect(engine="streaming"))


def fairlearn(file: str) -> None:
    """Selection and scoring rates and their ratios in the three tables, with no report."""
    import pandas as pd
    from fairlearn.metrics import MetricFrame, selection_rate

    data = pd.read_csv(file)
    for outcome in (data["selected"], (data["score"] > data["score"].median()).astype(int)):
        for columns in (["sex"], ["race"], ["sex", "race"]):
            rates = MetricFrame(
                metrics=selection_rate,
                y_true=outcome,
                y_pred=outcome,
                sensitive_features=data[columns],
            ).by_group
            print(rates / rates.max())


if __name__ == "__main__":
    {"floor": floor, "fairlearn": fairlearn}[sys.argv[1]](sys.argv[2])
