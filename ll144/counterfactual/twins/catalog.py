"""Loads the perturbations and word lists of `categories/perturbations/`, and a user's additions."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Literal, Self, TypeVar

from pydantic import Field, StringConstraints, ValidationError, model_validator

from ll144.config.fields import Section
from ll144.config.intake import RaceKey
from ll144.config.loading import describe, problems_in
from ll144.config.toml import read_toml
from ll144.eeo1 import Sex
from ll144.errors import ConfigError, did_you_mean, listed, quoted
from ll144.resources import bundled, load

_FOLDER = "perturbations"
_WORDS = "resume"

Term = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]
Terms = Annotated[list[Term], Field(default_factory=list)]
Model = TypeVar("Model", bound=Section)


class PerturbationGroup(Section):
    """One group of a perturbation. A group with no `baseline` is only compared against."""

    label: str
    sex: Sex | None = None
    race: RaceKey | None = None
    baseline: str = ""
    terms: Terms
    stated: str = ""
    """How a line such as "Religion:" reads for this group, in a résumé that has one."""
    years: Annotated[int, Field(ge=0, le=60)] = 0


class Perturbation(Section):
    """One signal of identity to vary, such as names or colleges, and the groups to compare."""

    kind: Literal[
        "names",
        "pronouns",
        "rotate",
        "counterpart",
        "place",
        "gap",
        "graduation",
        "field",
        "cue",
        "stated",
    ]
    groups: dict[str, PerturbationGroup]
    placeholder: str = ""
    section: str = ""
    """Where a résumé has this heading, terms are looked for only under it."""
    patterns: Terms
    also: Terms
    sets: list[dict[str, Term]] = Field(default_factory=list)
    one_way: bool = False
    diffuse: bool = False
    """The signal lies in many small changes of wording, so that a few of them test nothing."""
    context: str = ""
    """Outside a list of activities, a term is swapped only on a line that matches this."""
    insert: str = ""
    """The line, holding {term}, that is added where there is nothing to swap."""
    heading: str = "Activities"
    """What an added line stands under."""
    attribute: Literal["", "sex", "race", "religion", "veteran", "disability"] = ""
    places: dict[str, Term] = Field(default_factory=dict)
    """The town of each term, which replaces the town of the term that it is swapped for."""
    professions: dict[str, Term] = Field(default_factory=dict)
    """By the first term of a set, a pattern for the résumés into which that set is inserted."""
    neutral: dict[str, Term] = Field(default_factory=dict)
    """What replaces a term ("*" for any) where it would contradict another perturbation's twin."""
    no_signal: list[RaceKey] = Field(default_factory=list)

    @model_validator(mode="after")
    def _check_consistency(self) -> Self:
        if not any(side.baseline for side in self.groups.values()):
            raise ValueError("no group has a baseline. Say which group each is compared with")
        named = [side.baseline for side in self.groups.values() if side.baseline]
        for key in (*named, *(key for row in self.sets for key in row)):
            if key not in self.groups:
                raise ValueError(f"{quoted(key)} is not a group.{did_you_mean(key, self.groups)}")
        for key, side in self.groups.items():
            self._check_side(key, side)
        if self.kind == "counterpart" and not self.sets:
            raise ValueError("needs sets, each with a term for two groups or more")
        if (self.insert or self.kind == "stated") and "{term}" not in self.insert:
            raise ValueError('insert must hold {term}, as in "Member, {term}"')
        if self.kind == "cue" and len({len(side.terms) for side in self.groups.values()}) > 1:
            raise ValueError("every group needs as many terms, since they are matched in order")
        for pattern in (*self.patterns, self.context, *self.professions.values()):
            try:
                re.compile(pattern)
            except re.error as error:
                raise ValueError(f"{quoted(pattern)} is no regular expression: {error}") from None
        return self

    def _check_side(self, key: str, side: PerturbationGroup) -> None:
        if side.baseline == key:
            raise ValueError(f"group {quoted(key)} is its own baseline. Name another")
        if self.kind in ("names", "rotate", "place", "field", "cue", "stated") and not side.terms:
            raise ValueError(f"group {quoted(key)} needs terms")
        if self.kind == "pronouns" and not side.sex:
            raise ValueError(f"group {quoted(key)} needs a sex")
        shape, example = {
            "names": (r"\S+ .+", "Emily Walsh"),
            "place": (r".+, [A-Z]{2} \d{5}", "Bronx, NY 10458"),
        }.get(self.kind, (r"(?s).+", ""))
        for term in side.terms:
            if not re.fullmatch(shape, term):
                raise ValueError(f'{quoted(term)} must be written like "{example}"')

    def only(self, keys: Sequence[str]) -> "Perturbation":
        """With just these groups and the baselines that they are compared with."""
        wanted = {*keys, *(self.groups[key].baseline for key in keys)}
        groups = {
            key: side if key in keys else side.model_copy(update={"baseline": ""})
            for key, side in self.groups.items()
            if key in wanted
        }
        return self.model_copy(update={"groups": groups})


class _WordFile(Section):
    stand_in_first: Terms
    stand_in_last: Terms
    other_first: Terms
    other_last: Terms
    headings: Terms
    heading_qualifiers: Terms
    job_titles: Terms
    regions: Terms
    not_names: Terms
    institutions: Terms
    not_people: Terms
    before_places: Terms
    nationalities: Terms
    not_nouns: Terms
    before_object: Terms
    before_verb: Terms
    verbs: Terms
    ly_nouns: Terms
    filler: Terms
    fields: dict[str, list[Term]]
    sections: dict[str, re.Pattern[str]]


@dataclass(frozen=True, eq=False)
class PerturbationCatalog:
    """Every perturbation by name, and the word lists that are used to parse a résumé."""

    perturbations: Mapping[str, Perturbation]
    words: Mapping[str, tuple[str, ...]]
    """The lists of `resume.toml`."""
    fields: Mapping[str, str]
    """What a record's field holds, by its header in lower case."""
    sections: Mapping[str, re.Pattern[str]]
    """For each kind of section, what the words of its heading match. The first match decides."""


def load_catalog(categories: Path | None = None) -> PerturbationCatalog:
    """The bundled catalog, extended by the files in the folder `perturbations` of `categories`."""
    if categories is not None and not (categories / _FOLDER).is_dir():
        raise ConfigError(
            f'{categories}: holds no folder called "{_FOLDER}". Put your .toml files in one.'
        )
    ours = sorted(path.stem for path in (bundled("categories") / _FOLDER).glob("*.toml"))
    theirs = (
        {p.stem: p for p in sorted((categories / _FOLDER).glob("*.toml"))} if categories else {}
    )
    values = {name: load("categories", f"{_FOLDER}/{name}.toml", categories) for name in ours}
    values |= {name: read_toml(path) for name, path in theirs.items() if name not in ours}
    origins = {name: str(theirs.get(name, f"{name}.toml")) for name in values}
    lists = dict(_validated(_WordFile, values.pop(_WORDS), origins[_WORDS]))
    fields, sections = lists.pop("fields"), lists.pop("sections")
    return PerturbationCatalog(
        {name: _validated(Perturbation, values[name], origins[name]) for name in values},
        {name: _split(entries) for name, entries in lists.items()},
        {header: role for role, entries in fields.items() for header in _split(entries)},
        sections,
    )


def select_perturbations(
    catalog: PerturbationCatalog, requests: Sequence[str]
) -> dict[str, Perturbation]:
    """The perturbations that `requests` name, each as NAME or NAME=GROUP,GROUP."""
    every = catalog.perturbations
    picked: dict[str, Perturbation] = {}
    for request in requests:
        name, _, groups = (part.strip() for part in request.partition("="))
        if name == "all" and not groups:
            picked = {"names": every["names"]} | dict(every) | picked
            continue
        if name not in every:
            raise ConfigError(
                f"--perturb: there is no perturbation {quoted(name)}.{did_you_mean(name, every)}\n"
                f"Choose among {listed([*every, 'all'])}."
            )
        keys = [key.strip() for key in groups.split(",") if key.strip()]
        compared = [key for key, side in every[name].groups.items() if side.baseline]
        for key in keys:
            if key not in every[name].groups or not set(keys) & set(compared):
                raise ConfigError(
                    f"--perturb {name}: {quoted(key)} is no group that is compared with a "
                    f"baseline.{did_you_mean(key, compared)}\nChoose among {listed(compared)}."
                )
        picked[name] = every[name].only(keys) if keys else every[name]
    return picked


def _validated(model: type[Model], values: dict[str, Any], origin: str) -> Model:
    try:
        return model.model_validate(values)
    except ValidationError as error:
        problems = [describe(detail, model).removeprefix(": ") for detail in error.errors()]
        raise problems_in(origin, problems) from None


def _split(entries: Sequence[str]) -> tuple[str, ...]:
    return tuple(word.replace("_", " ") for entry in entries for word in entry.split())
