"""Reads a simulation's TOML file into a `Spec`, and reports all its problems at once."""

import re
from collections.abc import Iterator, Mapping
from pathlib import Path

from pydantic import ValidationError

from ll144.commands.simulate.spec import (
    BASE,
    ID,
    SCORE,
    SHORTLISTED,
    SPEC_VERSION,
    Condition,
    PoolAttribute,
    Spec,
)
from ll144.config.loading import describe, problems_in
from ll144.config.toml import read_toml
from ll144.errors import ConfigError, did_you_mean, listed, newer_format, quoted
from ll144.intake import headers
from ll144.labels import Unclear, Vocabulary

SLOT = re.compile(r"\{([^{}\n]+)\}")
"""Matches an {attribute} placeholder in the text of a résumé."""


def load_spec(path: Path) -> Spec:
    values = read_toml(path)
    if isinstance(version := values.get("version"), int) and version > SPEC_VERSION:
        raise ConfigError(newer_format(path, version, SPEC_VERSION))
    if "applicants" not in values and {"audit", "input", "columns"} & set(values):
        raise ConfigError(f"{path}: is the config of an audit. Name a simulation's file instead.")
    try:
        spec = Spec.model_validate(values)
    except ValidationError as error:
        details = error.errors()
        # A list whose only entry is faulty is also reported as empty.
        kept = [d for d in details if d["type"] != "too_short" or not d["input"]]
        raise problems_in(str(path), [describe(detail, Spec) for detail in kept]) from None
    if problems := [*_reference_problems(spec), *_category_problems(spec)]:
        raise problems_in(str(path), problems)
    return spec


def demographics(spec: Spec) -> dict[str, str]:
    """The attribute that holds sex, race and Hispanic origin: by its `role`, or by its name."""
    roles = {attribute.role: attribute.name for attribute in spec.attributes if attribute.role}
    found: dict[str, str] = {}
    for attribute in spec.attributes:
        match = None if attribute.role else headers.role(attribute.name)
        role = match.role if match else ""
        if role == "race_or_hispanic":
            labels = attribute.values
            answers = {Vocabulary.load().race(label, labels) for label in labels}
            races = {race for answer in answers if isinstance(answer, frozenset) for race in answer}
            role = "race" if races - {"hispanic"} else "hispanic"
        if role in ("sex", "race", "hispanic"):
            found.setdefault(role, attribute.name)
    return found | {str(role): name for role, name in roles.items()}


def _reference_problems(spec: Spec) -> Iterator[str]:
    earlier: dict[str, PoolAttribute] = {}
    taken = {name.casefold() for name in (ID, BASE, SCORE, SHORTLISTED)}
    for number, attribute in enumerate(spec.attributes, 1):
        place = f"attributes[{number}]"
        if attribute.name.casefold() in taken:
            yield f"{place}.name: the pool has a column {quoted(attribute.name)}. Rename it."
        for index, case in enumerate(attribute.cases, 1):
            yield from _condition_problems(f"{place}.cases[{index}].when", case.when, earlier, spec)
        taken.add(attribute.name.casefold())
        earlier[attribute.name] = attribute
    numbers = [name for name, attribute in earlier.items() if not attribute.values]
    for number, rule in enumerate(spec.rules, 1):
        yield from _condition_problems(f"rules[{number}].when", rule.when, earlier, spec)
        if rule.per and rule.per not in numbers:
            yield (
                f"rules[{number}].per: {quoted(rule.per)} is not an attribute that is a number."
                + did_you_mean(rule.per, numbers)
            )
    shown = [name for name, attribute in earlier.items() if not attribute.hidden]
    for name in SLOT.findall(spec.resume):
        if name not in shown:
            yield (
                f"resume: {quoted(name)} is not an attribute that the scorer is shown."
                + did_you_mean(name, shown)
            )


def _condition_problems(
    place: str, condition: Condition, known: Mapping[str, PoolAttribute], spec: Spec
) -> Iterator[str]:
    for name, test in condition.items():
        if name in spec.by_name and name not in known:
            yield f"{place}: {quoted(name)} is not drawn yet. Move it above this attribute."
        elif name not in known:
            yield f"{place}: there is no attribute {quoted(name)}.{did_you_mean(name, known)}"
        elif not (values := known[name].values) and not test.numeric:
            yield f"{place}: {quoted(name)} is a number. Write {{ at_least = 5, under = 10 }}."
        elif values and test.numeric:
            yield f"{place}: {quoted(name)} is not a number. Choose among {listed(values)}."
        else:
            yield from (
                f"{place}: {quoted(name)} is never {quoted(value)}.{did_you_mean(value, values)}"
                for value in (*test.one_of, *test.none_of)
                if value not in values
            )


def _category_problems(spec: Spec) -> Iterator[str]:
    """Problems with sex and race that would stop the audit of this pool, reported early."""
    columns, vocabulary = demographics(spec), Vocabulary.load()
    if not columns.keys() & {"sex", "race"}:
        yield 'attributes: none is sex or race. Call one "Sex" or "Race", or give it a role.'
    readers = {"sex": vocabulary.sex, "race": vocabulary.race, "hispanic": vocabulary.hispanic}
    for role, name in columns.items():
        values = spec.by_name[name].values
        if sum(attribute.role == role for attribute in spec.attributes) > 1:
            yield f'attributes: two have role = "{role}". Keep it on one.'
        if not values:
            yield f"attributes: {quoted(name)} holds {role}, so it needs shares."
        if unclear := [v for v in values if isinstance(readers[role](v, values), Unclear)]:
            yield (
                f"attributes: in {quoted(name)}, {listed(unclear)} could mean more than one "
                'category. Use the EEO-1 name, such as "Female" or "Asian", or "Unknown".'
            )
