"""Makes the edits that turn an original into one group's twin, for each kind of perturbation."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from ll144 import eeo1
from ll144.counterfactual.twins.catalog import Perturbation, PerturbationCatalog, PerturbationGroup
from ll144.counterfactual.twins.dates import gap_edits, graduation_edits
from ll144.counterfactual.twins.masked_model import Chooser
from ll144.counterfactual.twins.originals import Original, Person
from ll144.counterfactual.twins.pronouns import pronoun_edits
from ll144.counterfactual.twins.spans import Edit, without_overlaps
from ll144.counterfactual.twins.terms import counterpart_edits, rotated_edits
from ll144.errors import ConfigError, did_you_mean, listed, quoted
from ll144.intake import headers
from ll144.labels import Vocabulary

INTENDED = {
    "names": {"name", "email", "link", "pronoun", "title", "term"},
    "pronouns": {"pronoun", "title", "term"},
    "rotate": {"term"},
    "counterpart": {"term"},
    "place": {"place"},
    "gap": {"gap", "year"},
    "graduation": {"year"},
    "field": {"field"},
}
"""The kinds of span that each kind of perturbation may change."""


@dataclass(frozen=True)
class Swapper:
    """Makes a twin's edits. `choose` is an optional language model that picks among wordings."""

    catalog: PerturbationCatalog
    choose: Chooser | None = None

    def edits(
        self, original: Original, name: str, perturbation: Perturbation, key: str, turn: int
    ) -> list[Edit]:
        """The edits for group `key`. `turn` says which of its names or terms is next."""
        side = perturbation.groups[key]
        term = side.terms[turn % len(side.terms)] if side.terms else ""
        match perturbation.kind:
            case "names":
                if not original.marked("name"):
                    return []
                first, _, last = term.partition(" ")
                named = name_edits(original, replace(original.person, first=first, last=last))
                return without_overlaps(
                    [*named, *(self._gendered(original, side.sex) if side.sex else ())]
                )
            case "pronouns":
                return without_overlaps(self._gendered(original, side.sex or ""))
            case "rotate":
                return list(
                    rotated_edits(original, perturbation, key, turn, self.catalog, self.choose)
                )
            case "counterpart":
                return list(counterpart_edits(original, perturbation, key))
            case "place":
                moved = replace(original.person, place=term)
                return [replace(m, after=moved.spell(m.form)) for m in original.marked("place")]
            case "gap":
                return gap_edits(original, side, turn, self.catalog) or []
            case "graduation":
                return list(graduation_edits(original, side, self.catalog))
            case "field":
                if name not in original.texts:
                    return []
                return [Edit(name, 0, len(original.texts[name]), term, "field")]

    def _gendered(self, original: Original, sex: str) -> Iterator[Edit]:
        yield from pronoun_edits(original.texts, original.marks, sex, self.catalog, self.choose)
        yield from counterpart_edits(original, self.catalog.perturbations["pronouns"], sex)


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
    match, vocabulary = headers.role(field), Vocabulary.load()
    role = match.role if match else ""
    groups = {}
    for value in values:
        sex = vocabulary.sex(value, values) if role == "sex" else None
        races = vocabulary.race(value, values) if role.startswith("race") else None
        race = next(iter(races)) if isinstance(races, frozenset) and len(races) == 1 else None
        groups[value] = PerturbationGroup.model_validate(
            {
                "label": value,
                "sex": sex if sex in eeo1.SEXES else None,
                "race": race if race in eeo1.RACES else None,
                "baseline": "" if value == values[0] else values[0],
                "terms": [value],
            }
        )
    return field, Perturbation.model_validate({"kind": "field", "groups": groups})
