"""Synthetic tables and configs from a seed, with every awkwardness that intake has a rule for."""

import random
from datetime import date, datetime, timedelta

from tests.warehouse.both_ways import Case

NASTY = [
    "O'Brien",
    'say "hi"',
    "back\\slash\\",
    "-- not a comment",
    "/* nor */ this;",
    "${x} 5%|^~+,",
]
SEX = ["Female", "female ", "F", "Male", "MALE", "\xa0Man", "Non-binary", "Femenino", "", None]
RACE = ["White", "Black or African American", "Asian", "White; Asian", "Chinese", "Declined", None]
JOBS = ["Sales", "sales", " SALES", "IT", "Field  Ops", "field ops", "Génie", "GÉNIE", "2", "2.0"]
PLACES = ["New York", "new  york ", "Straße", "STRASSE", "Remote", "", None, *NASTY]
STAGES = ["Screen", "Interview", "Offer"]


def messy_case(seed, nasty_names=True):
    dice = random.Random(seed)
    size = dice.choice([12, 40, 90])
    settings = {"input": {}, "columns": {"id": "none"}, "scope": {}}
    table = {}

    def maybe(chance=0.5):
        return dice.random() < chance

    def add(name, values):
        """A column that draws on `values`. Its name is returned."""
        name += f" {dice.choice(NASTY[:5])}x" * (nasty_names and maybe(0.3))
        table[name] = dice.choices(values, k=size)
        return name

    _demographics(settings, add, maybe)
    counted = maybe(0.2)
    _outcomes(dice, settings, table, add, counted)
    _groupings(dice, settings, add, maybe)
    _scope(dice, settings, table, add, maybe)
    if maybe(0.8):
        _identity(dice, settings, table, add, size)
    if maybe(0.25):
        settings["warranty"] = _warranty(settings, add, maybe)
    if maybe(0.3):
        reasons = add("Why", ["Gap", "gap; Test", "Test", "n/a", None])
        truth = add("Verdict", ["Yes", "No", "Right", None])
        settings["diagnostics"] = {"reasons": reasons, "true_outcome": truth}
        settings["diagnostics"]["true_outcome_labels"] = {"Right": "yes"}
    tables = {f"applicants {dice.choice(NASTY[:5])}" if nasty_names else "applicants": table}
    for index in range(dice.choice([0, 0, 1, 2])):
        _join(dice, settings, tables, table, index, size)
    return Case(settings, tables)


def _demographics(settings, add, maybe):
    columns = settings["columns"]
    columns["sex"] = add("Gender", SEX)
    columns["hispanic"] = add("Latino", ["Yes", "No", "no", "", None]) if maybe() else "none"
    if maybe(0.2):
        flags = {add(f"Is {race}", [1, 0, 0, None]): race for race in ("white", "black")}
        columns["race_flags"] = flags
    else:
        columns["race"] = [add(f"Race {at}", [*RACE, *NASTY[:2]]) for at in range(1 + maybe(0.2))]
        settings["labels"] = {"race": {NASTY[0]: "asian", NASTY[1]: "unknown"}}


def _outcomes(dice, settings, table, add, counted):
    kinds = dice.sample(["flag", "score", "score", "class", "funnel"], k=dice.randint(1, 3))
    if counted:
        count = settings["columns"]["count"] = add("Headcount", [0, 1, 2, 5, 40])

    def at_most(name, limits):
        column = add(name, [0])
        table[column] = [dice.choice([None, 0, n or 0, (n or 0) // 2]) for n in limits]
        return column

    for at, kind in enumerate(kinds):
        style = dice.randrange(3)
        if kind == "flag" and counted and style:
            settings["columns"]["selected_count"] = at_most("Advanced", table[count])
        elif kind == "flag" and style:
            statuses = ["Hired", "hired", NASTY[2], "Rejected", "Withdrawn", "N/A", None]
            settings["selection"] = {
                "column": add("Status", statuses),
                "selected": ["HIRED", NASTY[2]],
                "rejected": ["Rejected", ""][:style],
                "undecided": ["Withdrawn"],
            }
        elif kind == "flag":
            answers = dice.choice([[1, 0, None], ["Yes", "no", "Y", "Sí", "", "n/a"]])
            settings["selection"] = {"column": add("Passed", answers)}
        elif kind == "score":
            scores = [
                [dice.uniform(-1, 1) for _ in range(30)] + [0.1, 0.1 + 0.2, 1e-7, -0.0, None],
                [1, 2, 3, 4, None],
                ["0.5", " 2 ", "2.0", "-1e1", ".25", "+3", "N/A", "", None],
            ][style]
            score = {"column": add(f"Rating {at}", scores), "lower_is_better": dice.random() < 0.3}
            score |= {"cutoff": dice.choice([0.1, 2, 2.5])} if dice.random() < 0.6 else {}
            settings.setdefault("scores", []).append(score)
        elif kind == "class":
            settings["classes"] = {"column": add("Fit", ["High", "HIGH", "Mid", "Low", "", None])}
            settings["classes"] |= {"order": ["High", "Mid", "Low"]} if style else {}
        elif counted and style:
            first = at_most("Screened", table[count])
            passed = {"Screen": first, "Interview": at_most("Interviewed", table[first])}
            settings["funnel"] = {"passed_counts": passed}
        elif style == 1:
            first, second = add("Screened", [1, 1, 0, None]), add("Interviewed", [0])
            table[second] = [dice.choice([0, one, None]) for one in table[first]]
            settings["funnel"] = {"passed": {"Screen": first, "Interview": second}}
        else:
            settings["funnel"] = {
                "column": add("Furthest", [*STAGES, "screen", "Onsite", None]),
                "stages": STAGES,
                "labels": {"Onsite": "Interview"},
                "status": add("State", ["Withdrawn", "Closed", "Closed", None]),
                "undecided": ["withdrawn"],
            }


def _groupings(dice, settings, add, maybe):
    if maybe(0.6):
        jobs = [*dice.sample(JOBS, 6), dice.choice(NASTY), None]
        settings["columns"]["by"] = [add("Family", jobs), *[add("Site", ["A", "b"])] * maybe(0.3)]
    if maybe(0.25):
        settings["columns"]["employer"] = add("Client", ["Acme", "ACME", "bolt", "Zenith", None])
    settings["attributes"] = []
    if maybe(0.3):
        column = add("Veteran", ["Protected", "No", "no", "Prefer not to say", NASTY[5], None])
        settings["attributes"] += [{"column": column, "labels": {"protected": "Veteran"}}]
    if maybe(0.3):
        column = add("Years", [22, 39, 40, 54, 55, 70, None])
        settings["attributes"] += [{"column": column, "bands": [40, 55]}]


def _scope(dice, settings, table, add, maybe):
    scope = settings["scope"]
    if maybe(0.7):
        start = datetime(2024, 2, 27)
        moments = [
            start + timedelta(hours=h, seconds=-s) for h in range(0, 144, 24) for s in (0, 1)
        ]
        style = dice.randrange(4)
        days = [
            [moment.date() for moment in moments],
            moments,
            [f"{m:%Y-%m-%dT%H:%M:%S}{zone}" for m in moments for zone in ("Z", ".5-05:00")],
            [f"{m.month}/{m.day}/{m.year}" for m in moments] + ["02/28/2024 09:30", "n/a"],
        ][style]
        settings["input"] |= {"date_order": "month_first"} if style == 3 else {}
        settings["columns"]["date"] = add("Applied", [*days, None])
        scope |= {"start": date(2024, 2, 27)} if maybe() else {}
        scope |= {"end": date(2024, 3, 1)} if maybe() else {}
    if maybe(0.4):
        column = add("Office", PLACES)
        wanted = {"keep": ["NEW YORK", "strasse", "Remote", "Nowhere", *NASTY[:4]]}
        scope["filters"] = [{"column": column, **(wanted if maybe() else {"drop": NASTY})}]
    if maybe(0.3):
        scope["unscored"] = dice.choice(["keep", "leave_out"])


def _identity(dice, settings, table, add, size):
    rules = [None, "keep_all", "best", "best"] + ["first", "latest"] * 2 * (
        "date" in settings["columns"]
    )
    rule = dice.choice(rules)
    ids = [f"{dice.choice('AaB-')}{number * 7}" for number in range(size)]
    column = add("Candidate", [*ids[: size // 2], "", None])
    if rule is None and dice.random() < 0.8:
        table[column] = [*ids[2:], "", None]
    settings["columns"]["id"] = [column] + [add("Req", [9, 10, None])] * (dice.random() < 0.3)
    settings["input"] |= {"repeats": rule} if rule else {}
    if dice.random() < 0.3:
        settings["scope"]["every_nth"] = dice.choice([2, 3])


def _warranty(settings, add, maybe):
    terms = {"qualified": add("Meets", ["Yes", "Yes", "No", None])} if maybe() else {}
    return terms | ({"test_segments": "both"} if "by" in settings["columns"] else {})


def _join(dice, settings, tables, table, index, size):
    """Move some of the applicants' columns to a table of their own."""
    columns, scores = settings["columns"], settings.get("scores", [])
    groups = [
        [columns["sex"], *columns.get("race", columns.get("race_flags")), columns["hispanic"]],
        [columns["sex"]],
        [score["column"] for score in scores],
        [settings.get("selection", {}).get("column"), *columns.get("by", ()), columns.get("date")],
        [one["column"] for one in (*settings["scope"].get("filters", ()), *settings["attributes"])],
    ]
    moved = [c for group in dice.sample(groups, dice.randint(1, 2)) for c in group if c in table]
    if not moved:
        return
    match = dice.choice([None, "exact", "loose"])
    table[f"Link {index}"] = dice.choices([*range(size), None], k=size)
    keys = [str(number) for number in dice.sample(range(size + 5), size * 3 // 4)] + ["", None]
    join = {"on": {f"Link {index}": "Person"}} | ({"match": match} if match else {})
    rule = dice.choice([None, None, "best", "first", "latest"])
    personal = set(moved) <= set(groups[0])
    if rule or personal or dice.random() < 0.2:
        keys += dice.choices(keys, k=size // 2)
    if match or dice.random() < 0.1:
        keys = [key and dice.choice([key, key, f"0{key}", f"{key}.0"]) for key in keys]
    joined = {"Person": keys} | {c: dice.choices(table[c], k=len(keys)) for c in moved}
    if rule:
        join |= {"repeats": rule, "date": "Taken"}
        joined["Taken"] = dice.choices([date(2024, 1, 1), date(2024, 1, 2), None], k=len(keys))
    join["date_order"] = settings["input"].get("date_order")
    join["row_per_race"] = dice.random() < 0.3
    twice = settings["input"].get("repeats") in (None, "keep_all") and dice.random() < 0.4
    for column in set(moved) - set(groups[0] if twice else ()):
        del table[column]
    tables[f"joined {index}"] = joined
    settings.setdefault("joins", []).append(join)
