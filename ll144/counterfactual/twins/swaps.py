"""Makes the edits that turn an original into one group's twin, for each kind of perturbation."""

import dataclasses
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from ll144 import eeo1
from ll144.counterfactual.kit import WORDING
from ll144.counterfactual.twins.catalog import Perturbation, PerturbationCatalog, PerturbationGroup
from ll144.counterfactual.twins.cues import activity_edits, header_line_edits
from ll144.counterfactual.twins.gaps import gap_edits
from ll144.counterfactual.twins.graduation import graduation_edits
from ll144.counterfactual.twins.identity import neutral_edits, stated
from ll144.counterfactual.twins.masked_model import Chooser
from ll144.counterfactual.twins.originals import Original, Person
from ll144.counterfactual.twins.pronouns import pronoun, pronoun_edits, states_pronouns
from ll144.counterfactual.twins.resumes import ResumeCollection
from ll144.counterfactual.twins.spans import Edit, without_overlaps
from ll144.counterfactual.twins.terms import counterpart_edits, inserted_term, rotated_edits
from ll144.errors import ConfigError, did_you_mean, listed, quoted
from ll144.intake import headers
from ll144.labels import Vocabulary

_GENDERED = {"pronoun", "title", "term", "stated", "field"}
INTENDED = {
    "names": {"name", "email", "link", *_GENDERED},
    "pronouns": _GENDERED,
    "stated": _GENDERED,
    "rotate": {"term", "cue"},
    "counterpart": {"term", "cue", WORDING},
    "cue": {"cue", "stated"},
    "place": {"place", "stated"},
    "gap": {"gap", "year"},
    "graduation": {"year"},
    "field": {"field"},
}
"""The kinds of span in which the twins of each kind of perturbation may differ."""

FieldValues = Mapping[str, Mapping[str, str]]
"""For each field of the records that holds a sex or a race, how it writes each one."""


@dataclass(frozen=True)
class Swapper:
    """Makes a twin's edits. `choose` is an optional language model that picks among wordings."""

    catalog: PerturbationCatalog
    choose: Chooser | None = None
    field_values: FieldValues = dataclasses.field(default_factory=dict)

    def edits(
        self, original: Original, name: str, perturbation: Perturbation, key: str, turn: int
    ) -> list[Edit]:
        """The edits for group `key`. `turn` says which of its names or terms is next."""
        edits = self._signal(original, name, perturbation, key, turn)
        if not edits or perturbation.kind == "field":
            return edits
        for attribute in ("sex", "race"):
            if any(getattr(side, attribute) for side in perturbation.groups.values()):
                edits += neutral_edits(original, attribute, self.catalog)
        return without_overlaps(edits)

    def _signal(
        self, original: Original, name: str, perturbation: Perturbation, key: str, turn: int
    ) -> list[Edit]:
        side, catalog = perturbation.groups[key], self.catalog
        term = side.terms[turn % len(side.terms)] if side.terms else ""
        match perturbation.kind:
            case "names":
                if not original.marked("name"):
                    return []
                first, _, last = term.partition(" ")
                named = name_edits(original, replace(original.person, first=first, last=last))
                return [*named, *self._identity(original, side)]
            case "pronouns":
                edits = list(self._identity(original, side))
                if states_pronouns(original.texts) or not perturbation.insert:
                    return edits
                both = "/".join(pronoun(role, side.sex or "") for role in ("subject", "object"))
                line = perturbation.insert.replace("{term}", both)
                return edits + header_line_edits(original, line, catalog)
            case "stated":
                edits = [*stated(original, perturbation.attribute, term)] or header_line_edits(
                    original, perturbation.insert.replace("{term}", term), catalog
                )
                return [*edits, *self._identity(original, side)]
            case "cue":
                return [
                    *activity_edits(original, term, perturbation.heading, catalog),
                    *(stated(original, perturbation.attribute, side.stated) if side.stated else ()),
                ]
            case "rotate":
                swapped = rotated_edits(original, perturbation, key, turn, catalog, self.choose)
                return list(swapped) or self._inserted(original, perturbation, key, turn)
            case "counterpart":
                every = {
                    k: [*counterpart_edits(original, perturbation, k)] for k in (key, side.baseline)
                }
                if any(every.values()):
                    return every[key]
                return self._inserted(original, perturbation, key, turn)
            case "place":
                moved = replace(original.person, place=term)
                edits = [replace(m, after=moved.spell(m.form)) for m in original.marked("place")]
                return edits or header_line_edits(original, term, catalog)
            case "gap":
                return gap_edits(original, side, turn, catalog)
            case "graduation":
                return list(graduation_edits(original, side, catalog))
            case "field":
                if name not in original.texts:
                    return []
                return [Edit(name, 0, len(original.texts[name]), term, "field")]

    def _inserted(
        self, original: Original, perturbation: Perturbation, key: str, turn: int
    ) -> list[Edit]:
        term = inserted_term(original, perturbation, key, turn) if perturbation.insert else ""
        line = perturbation.insert.replace("{term}", term)
        return activity_edits(original, line, perturbation.heading, self.catalog) if term else []

    def _identity(self, original: Original, side: PerturbationGroup) -> Iterator[Edit]:
        """Edits that make all that the résumé states of its writer agree with `side`."""
        catalog = self.catalog
        if side.sex:
            yield from stated(original, "sex", side.sex.title())
            yield from pronoun_edits(original.texts, original.marks, side.sex, catalog, self.choose)
            yield from counterpart_edits(original, catalog.perturbations["pronouns"], side.sex)
        for race in catalog.perturbations["stated_race"].groups.values():
            if side.race and race.race == side.race:
                yield from stated(original, "race", race.terms[0])
        for field, values in self.field_values.items():
            for value in (values[key] for key in (side.sex, side.race) if key and key in values):
                yield Edit(field, 0, len(original.texts[field]), value, "field")


def field_values(collection: ResumeCollection) -> FieldValues:
    """How the records write each sex and race. A scorer might not know any other spelling."""
    spellings: dict[str, dict[str, str]] = {}
    for field in collection.fields:
        if (match := headers.role(field)) and match.role.startswith(("sex", "race")):
            counts = Counter(resume.texts[field] for resume in collection.resumes)
            for value, _ in counts.most_common():
                for key in filter(None, _signaled(field, value, list(counts))):
                    spellings.setdefault(field, {}).setdefault(key, value)
    # Where a group has no spelling, only one twin of a pair would follow its name.
    return {field: values for field, values in spellings.items() if len(values) > 1}


def _signaled(field: str, value: str, values: Sequence[str]) -> tuple[str | None, str | None]:
    """The sex and the race that `value` stands for in `field`."""
    match, vocabulary = headers.role(field), Vocabulary.load()
    role = match.role if match else ""
    sex = vocabulary.sex(value, values) if role == "sex" else None
    races = vocabulary.race(value, values) if role.startswith("race") else None
    race = next(iter(races)) if isinstance(races, frozenset) and len(races) == 1 else None
    return str(sex) if sex in eeo1.SEXES else None, race if race in eeo1.RACES else None


def name_edits(original: Original, person: Person) -> list[Edit]:
    """Edits that give the original the name, email and links of `person`."""
    marks = original.marked("name", "email", "link")
    return [replace(mark, after=person.spell(mark.form)) for mark in marks]


def field_named(flag: str, name: str, fields: Sequence[str]) -> str:
    """The field of the records that the user means by `name`."""
    if not fields:
        raise ConfigError(f"{flag} is for records in a CSV or JSON file, not for documents.")
    name = name.strip()
    found = name if name in fields else next((f for f in fields if f.lower() == name.lower()), "")
    if not found:
        raise ConfigError(
            f"{flag}: the records have no field {quoted(name)}.{did_you_mean(name, fields)}\n"
            f"Name one of {listed(fields)}."
        )
    return found


def field_swap(request: str, fields: Sequence[str]) -> tuple[str, Perturbation]:
    """The perturbation that FIELD=BASELINE,OTHER asks for. If there is a |, it is the separator."""
    name, _, rest = request.partition("=")
    field = field_named("--field", name, fields)
    values = [value.strip() for value in rest.split("|" if "|" in rest else ",")]
    if len(set(values)) < max(2, len(values)) or not all(values):
        raise ConfigError(
            f"--field {quoted(request)}: needs two different values or more, the baseline first, "
            'as in --field "Sex=Male,Female".'
        )
    groups = {}
    for value in values:
        sex, race = _signaled(field, value, values)
        groups[value] = PerturbationGroup.model_validate(
            {
                "label": value,
                "sex": sex,
                "race": race,
                "baseline": "" if value == values[0] else values[0],
                "terms": [value],
            }
        )
    return field, Perturbation.model_validate({"kind": "field", "groups": groups})
