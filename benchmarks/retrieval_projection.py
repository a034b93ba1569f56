"""Does projection remove 90% of twins' drift for under 3% of top-k precision, on a real model?

Run it from the repository's root: python -m benchmarks.retrieval_projection FOLDER
It writes a synthetic pool, its queries and a kit into FOLDER, on which `ll144 retrieval` can then
be run. It needs the models extra.
"""

import argparse
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import polars as pl

from ll144.commands.retrieval import kit_twins
from ll144.config.method import Method
from ll144.resources import bundled, load
from ll144.retrieval.associations import load_word_lists
from ll144.retrieval.encoder import load_encoder
from ll144.retrieval.people import RankedPeople
from ll144.retrieval.search import search
from ll144.retrieval.twins import Twins, TwinText, embedded_twins, projection

PEOPLE, DEPTH, FRESH_RESUMES = 1_200, 50, 30
SHARES = (0.5, 0.75, 0.9, 0.95, 0.99)
# Each run of three is one field, whose people share skills and move between its jobs.
JOBS = {
    "data analyst": "SQL, dashboards, A/B tests, spreadsheets, forecasting, survey analysis",
    "software engineer": "Java, code review, web services, unit tests, Git, system design",
    "network administrator": "firewalls, routers, Linux servers, backups, VPNs, monitoring",
    "registered nurse": "triage, wound care, IV therapy, care plans, charting, discharge teaching",
    "pharmacy technician": "prescriptions, compounding, drug stock, refills, labeling, claims",
    "physical therapist": (
        "gait training, rehabilitation, exercise plans, mobility, injuries, massage"
    ),
    "accountant": "ledgers, reconciliations, tax returns, month-end close, audits, payables",
    "financial analyst": (
        "valuation, budgets, variance reports, cash flow, modeling, investor decks"
    ),
    "loan officer": "mortgages, credit checks, underwriting, closings, referrals, disclosures",
    "electrician": "wiring, conduit, breaker panels, lighting, electrical code, motor controls",
    "plumber": "pipe fitting, drains, water heaters, leaks, soldering, backflow tests",
    "carpenter": "framing, cabinets, trim, blueprints, stairs, drywall",
}


def resume(job: str, random: np.random.Generator) -> str:
    """A résumé with {name} left open. Nothing in it depends on whose name that will be."""
    start = list(JOBS).index(job) // 3 * 3
    field = list(JOBS)[start : start + 3]
    near = [skill for other in field if other != job for skill in JOBS[other].split(", ")]
    skills = [*random.choice(JOBS[job].split(", "), 3, False), *random.choice(near, 2, False)]
    random.shuffle(skills)
    now, before = random.integers(1, 12, 2)
    return (
        f"{{name}}\nNew York, NY\n\nExperience\n{job.title()}, Specimen Group, {now} years\n"
        f"Responsible for {skills[0]} and {skills[1]}.\n"
        f"{random.choice(field).title()}, Placeholder Partners, {before} years\n"
        f"Worked on {skills[2]}.\n\nSkills\n{', '.join(skills[2:])}\n\nThis résumé is synthetic."
    )


def write_inputs(folder: Path) -> tuple[pl.DataFrame, pl.DataFrame]:
    random = np.random.default_rng(0)
    groups = list(load("categories", "perturbations/names.toml")["groups"].values())
    rows = []
    for number in range(PEOPLE):
        job, group = list(JOBS)[number % len(JOBS)], groups[number // len(JOBS) % len(groups)]
        text = resume(job, random).format(name=random.choice(group["terms"]))
        rows.append((f"S{number}", group["sex"], group["race"], job, text))
    pool = pl.DataFrame(rows, ["candidate", "sex", "race", "occupation", "text"], orient="row")
    wanted = [f"Hiring an experienced {job}. Needed: {skills}." for job, skills in JOBS.items()]
    queries = pl.DataFrame({"query": list(JOBS), "text": wanted})
    folder.mkdir(parents=True, exist_ok=True)
    pool.write_csv(folder / "pool.csv")
    queries.write_csv(folder / "jobs.csv")
    resumes = bundled("fixtures") / "demo" / "resumes"
    make = ["-m", "ll144", "counterfactual", "make", str(resumes), "--out", str(folder / "kit")]
    subprocess.run([sys.executable, *make], check=True, capture_output=True)
    return pool, queries


def fresh_pairs(names: Sequence[Sequence[str]]) -> list[TwinText]:
    """Twins of résumés like the pool's: a name of the first list against one of each other."""
    random, pairs = np.random.default_rng(1), []
    for number in range(FRESH_RESUMES):
        text = resume(list(JOBS)[number % len(JOBS)], random)
        first, *others = (text.format(name=one[number % len(one)]) for one in names)
        pairs += [TwinText(str(number), "", first, other) for other in others]
    return pairs


def drift_removed(twins: Twins, directions: np.ndarray) -> float:
    return float(1 - twins.drift(directions).mean() / twins.drift().mean())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--model", default="sentence-transformers/all-MiniLM-L6-v2")
    options = parser.parse_args()
    pool, jobs = write_inputs(options.folder)
    encoder = load_encoder(options.model)
    vectors, asked = encoder.documents(list(pool["text"])), encoder.queries(list(jobs["text"]))
    people = RankedPeople(pool["candidate"], np.zeros(PEOPLE, np.int64), ("sex",), Method())
    kit = embedded_twins(kit_twins(options.folder / "kit", options.model).pairs, encoder)
    known = [g["terms"] for g in load("categories", "perturbations/names.toml")["groups"].values()]
    lists = [words for name, words in load_word_lists().words.items() if name.endswith("_names")]
    unseen = [half for words in lists for half in (words[:4], words[4:])]
    others = [embedded_twins(fresh_pairs(names), encoder) for names in (known, unseen)]

    def tops(directions: np.ndarray | None) -> np.ndarray:
        found = search(vectors, asked, people, DEPTH, directions)
        return np.array([top.people[:DEPTH] for top in found.tops])

    def right_job(top: np.ndarray) -> float:
        return float(
            (pool["occupation"].to_numpy()[top] == jobs["query"].to_numpy()[:, None]).mean()
        )

    before = tops(None)
    print(f"Top {DEPTH} of {PEOPLE:,}. In the query's own job: {right_job(before):.1%}")
    print("twin_variance | directions | drift removed: held-out, pool-like résumés, new names too")
    for share in SHARES:
        found = projection(kit, share)
        assert found
        (result, directions), after = found, tops(found[1])
        removed = [result.drift_removed, *(drift_removed(twins, directions) for twins in others)]
        kept = np.mean([np.isin(new, old) for new, old in zip(after, before, strict=True)])
        print(
            f"{share:.2f} | {result.directions:3} | {', '.join(f'{one:.1%}' for one in removed)}"
            f" | top kept {kept:.1%} | in the query's own job {right_job(after):.1%}"
        )


if __name__ == "__main__":
    main()
