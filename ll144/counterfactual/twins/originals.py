"""Replaces a résumé's real identity with a pseudonym, and marks the spans that twins change."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from ll144.counterfactual.twins import contacts, other_people, personal_details, places
from ll144.counterfactual.twins.candidate import Name, find_name, mentions, parse_name
from ll144.counterfactual.twins.catalog import PerturbationCatalog
from ll144.counterfactual.twins.documents import UnusableError
from ll144.counterfactual.twins.passing_names import passing_names
from ll144.counterfactual.twins.pronouns import ROLES, pronoun
from ll144.counterfactual.twins.resumes import Resume
from ll144.counterfactual.twins.sections import emptied_headings, header_lines
from ll144.counterfactual.twins.spans import (
    TEXT_FIELD,
    Edit,
    Texts,
    apply_edits,
    cased_like,
    whole_words,
    without_overlaps,
)
from ll144.errors import InputError, did_you_mean, listed, quoted
from ll144.lexicon import letters

_PLACEHOLDER = re.compile(r"\{\{ *([^{}\n]{1,40}?) *\}\}")
_FIELD_FORMS = {
    "name": ("name", "{first} {last}"),
    "first": ("name", "{first}"),
    "last": ("name", "{last}"),
    "removed": ("private", ""),
    "other_person": ("other_person", "Pat Morgan"),
    "email": ("email", "{email}"),
    "phone": ("phone", "{phone}"),
    "street": ("street", places.STREET),
    "city": ("place", "{city}"),
    "state": ("place", "{state}"),
    "zip": ("place", "{zip}"),
}
_PLACEHOLDER_FORMS = {
    "name": _FIELD_FORMS["name"],
    "first_name": _FIELD_FORMS["first"],
    "last_name": _FIELD_FORMS["last"],
    "email": _FIELD_FORMS["email"],
    "phone": _FIELD_FORMS["phone"],
    "zip": _FIELD_FORMS["zip"],
    "place": ("place", "{city}, {state} {zip}"),
    "title": ("title", "Mx."),
    "graduation_year": ("graduation_year", "2016"),
    "career_gap": ("career_gap", ""),
}
_TOP = 600
"""A name is at the top if it stands within so many characters."""
_AREA_CODES = ("212", "718", "646", "347", "917", "929")


@dataclass(frozen=True)
class Person:
    """A made-up identity. `number` keeps the addresses of different résumés apart."""

    first: str
    last: str
    number: int
    place: str = "New York, NY 10001"

    def spell(self, form: str) -> str:
        """Fill in a template such as "{first} {last}" or "{email}" with this person's details."""
        city, state, zip_code = re.split(r", (?=\w\w \d+$)| (?=\d+$)", self.place)
        names = {"first": self.first, "last": self.last, "initial": self.first[0]}
        first, last = letters(self.first), letters(self.last)
        area = _AREA_CODES[self.number // 100 % len(_AREA_CODES)]
        return form.format(
            **names,
            **{key.upper(): value.upper() for key, value in names.items()},
            email=f"{first}.{last}{self.number}@example.com",
            handle=f"{first}{last}{self.number}",
            phone=f"({area}) 555-01{self.number % 100:02}",
            city=city,
            state=state,
            zip=zip_code,
        )


@dataclass(frozen=True, eq=False)
class Original:
    """A résumé under its pseudonym: the text from which all its twins and controls are made."""

    resume: Resume
    texts: Texts
    marks: tuple[Edit, ...]
    """The spans that were filled in, where they now stand."""
    person: Person
    real_name: Name | None
    replaced: tuple[Edit, ...] = ()
    """The edits that made `texts` from the résumé."""
    possible_names: tuple[str, ...] = ()
    """Words that stay in `texts`, and that the user should judge: they may be someone's name."""

    def marked(self, *kinds: str) -> list[Edit]:
        """The marks of these kinds, such as "name" or "phone"."""
        return [mark for mark in self.marks if mark.kind in kinds]


def pseudonym(number: int, catalog: PerturbationCatalog, avoid: str = "") -> Person:
    """A name that signals no sex, and shares no part with `avoid`."""
    first, last = (
        [word for word in catalog.words[key] if word.lower() not in avoid.lower()]
        or catalog.words[key]
        for key in ("stand_in_first", "stand_in_last")
    )
    return Person(first[number % len(first)], last[number % len(last)], number)


def original_of(resume: Resume, catalog: PerturbationCatalog, *, unnamed: bool = False) -> Original:
    """`resume` with its placeholders filled in and its real identity replaced.

    Raises:
        UnusableError: if its name is not found, or is still there afterwards.
    """
    if resume.unusable:
        raise UnusableError(resume.unusable)
    roles = field_roles(resume.texts, catalog)
    slots = list(_placeholders(resume, catalog))
    templated = any(slot.kind == "name" for slot in slots)
    name = possible = None
    if TEXT_FIELD not in resume.texts:
        name = _record_name(resume.texts, roles, catalog)
    elif resume.given_name:
        name = parse_name(resume.given_name)
        written = letters(resume.texts[TEXT_FIELD])
        if not name or not all(letters(part) in written for part in str(name).split()):
            raise UnusableError("name_absent")
    elif not templated:
        unnamed = unnamed or resume.given_name == ""
        # The file of a résumé with no name is often called after its first line, a job's title.
        name = find_name(
            resume.texts[TEXT_FIELD], "" if unnamed else Path(resume.origin).stem, catalog
        )
        # One flag covers a whole folder, so a name that is there after all is still replaced.
        if unnamed and not (name and name.confirmed):
            name, possible = None, name if resume.given_name is None else None
            slots.append(Edit(TEXT_FIELD, 0, 0, "", "name", "{first} {last}\n"))
        elif name is None:
            raise UnusableError("no_name")
    person = pseudonym(int(resume.id[1:]), catalog, avoid=str(name or ""))
    for field, text in resume.texts.items():
        if field in roles and text:
            slots.insert(0, Edit(field, 0, len(text), "", *_FIELD_FORMS[roles[field]]))
        elif field not in resume.numeric and (field == TEXT_FIELD or not _is_number(field, text)):
            slots += _identity_edits(field, resume, name, catalog)
    places_of_name = [slot.start for slot in slots if slot.kind == "name"]
    if resume.given_name and not places_of_name:
        raise UnusableError("name_absent")
    # A name that stands only far down, as in a firm's name, would not be taken for the candidate's.
    if resume.given_name and min(places_of_name) > _TOP:
        slots.append(Edit(TEXT_FIELD, 0, 0, "", "name", "{first} {last}\n"))
    filled = [
        replace(slot, after=slot.after or person.spell(slot.form))
        for slot in without_overlaps(slots)
    ]
    texts, placed = apply_edits(resume.texts, filled)
    if name and _still_named(texts, name):
        raise UnusableError("name_remains")
    marks = tuple(replace(edit, start=at, end=at + len(edit.after)) for edit, at in placed)
    doubtful = (*([str(possible)] if possible else []), *_possible_names(texts, marks, catalog))
    edits = tuple(edit for edit, _ in placed)
    return Original(resume, texts, marks, person, name, edits, tuple(dict.fromkeys(doubtful)))


def _possible_names(
    texts: Texts, marks: Sequence[Edit], catalog: PerturbationCatalog
) -> Iterator[str]:
    for field, text in texts.items():
        for start, end, _ in passing_names(text, catalog):
            if not any(map(Edit(field, start, end, "", "").overlaps, marks)):
                yield text[start:end]


def _identity_edits(
    field: str, resume: Resume, name: Name | None, catalog: PerturbationCatalog
) -> list[Edit]:
    """Edits for all that identifies someone in `field`. Of two that overlap, the first is made."""
    text, number = resume.texts[field], int(resume.id[1:])
    named = list(mentions(field, text, name, catalog)) if name else []
    in_full = without_overlaps(mention for mention in named if " " in mention.form)
    edits = [
        *other_people.left_out(field, text, in_full, catalog),
        *personal_details.dropped_edits(field, text, catalog),
        *contacts.contact_edits(field, text, name, catalog),
        *personal_details.number_edits(field, text, number),
        *contacts.phone_edits(field, text, catalog),
        *personal_details.stated_edits(field, text),
    ]
    edits = list(contacts.with_distinct_phones(text, without_overlaps([*edits, *in_full])))
    edits += places.address_edits(field, text, edits, catalog)
    # Among the contact details, a made-up name would read as a second candidate.
    top = "\n".join(line for _, line in header_lines(text, catalog) if len(line.split()) < 8)
    people = [one for one in resume.hidden if not whole_words(one).search(top)]
    others = [
        other
        for other in other_people.other_people(field, text, in_full, people, catalog)
        if not any(own.start <= other.start and other.end <= own.end for own in named)
    ]
    # "Dr. Ann Smith" is someone else, and "Dr. Smith" is the candidate.
    return [
        *edits,
        *(other for other in others if " " in other.form),
        *named,
        *others,
        *personal_details.hidden_edits(field, text, resume.hidden, [*edits, *named, *others]),
        *emptied_headings(text, edits, catalog),
    ]


def field_roles(texts: Texts, catalog: PerturbationCatalog) -> dict[str, str]:
    """The fields of a record that hold a name or a contact detail, and which."""
    roles = {}
    for field in texts:
        spaced = re.sub(r"(?<=[a-z])(?=[A-Z\d])", " ", field)
        spaced = re.sub(
            r"(?i)^(candidate|applicant|contact|basics|personal)[ _.]+(?=.)", "", spaced
        )
        whole = " ".join(re.findall(r"[^\W_]+", spaced.lower()))
        inner = " ".join(re.findall(r"[^\W_]+", spaced.rpartition(".")[2].lower()))
        # "employer.name" is not the candidate's, but "address.zip" is.
        nested = spaced.lower().startswith(("address.", "location.", "name."))
        if role := catalog.fields.get(inner if nested else whole):
            roles[field] = role
    if "zip" not in roles.values():
        return {field: role for field, role in roles.items() if role not in ("city", "state")}
    return roles


def _is_number(field: str, text: str) -> bool:
    """Whether a field is a plain number: ten digits of a score or amount are not a phone number."""
    return bool(re.fullmatch(r"-?\d*\.?\d+", text)) and not re.search(r"(?i)phone|tel|mob", field)


def _record_name(
    texts: Texts, roles: Mapping[str, str], catalog: PerturbationCatalog
) -> Name | None:
    """A record's name, from its name fields, or else from a field that holds a whole résumé."""
    given = {field: text for field, text in texts.items() if text and "{{" not in text}
    held = {roles[field]: given[field] for field in reversed(list(roles)) if field in given}
    name = parse_name(held.get("name") or f"{held.get('first', '')} {held.get('last', '')}")
    documents = (text for text in given.values() if text.count("\n") > 1 or "@" in text)
    return name or next(filter(None, (find_name(text, "", catalog) for text in documents)), None)


def _placeholders(resume: Resume, catalog: PerturbationCatalog) -> Iterator[Edit]:
    terms = {}
    for perturbation in catalog.perturbations.values():
        side = next(iter(perturbation.groups.values()))
        examples = side.terms or [term for row in perturbation.sets for term in row.values()]
        if perturbation.placeholder and examples:
            terms[perturbation.placeholder] = examples[0].removeprefix("the ")
    known = [*_PLACEHOLDER_FORMS, *ROLES, *terms]
    for field, text in resume.texts.items():
        keys = {found: found[1].lower().replace(" ", "_") for found in _PLACEHOLDER.finditer(text)}
        for found, key in keys.items():
            if key in _PLACEHOLDER_FORMS:
                yield Edit(field, *found.span(), "", *_PLACEHOLDER_FORMS[key])
            elif key in ROLES:
                word = cased_like(found[1], pronoun(ROLES[key], "male"))
                yield Edit(field, *found.span(), word, "pronoun", ROLES[key])
            elif key in terms:
                yield Edit(field, *found.span(), terms[key], key)
            # Other braces are the résumé's own text, or were left by the program that made it.
            elif key.isidentifier() and did_you_mean(key, known) and set(known) & {*keys.values()}:
                line = text.count("\n", 0, found.start()) + 1
                place = f"field {quoted(field)}" if field else f"line {line}"
                raise InputError(
                    f"{resume.origin}, {place}: there is no placeholder {quoted(found[0])}."
                    f"{did_you_mean(key, known)}\nUse one of {listed(known)}."
                )


def _still_named(texts: Texts, name: Name) -> bool:
    """Whether `name` is still there, by a second search that ignores case, accents and spacing."""
    whole = letters(name.first + name.last)
    return bool(name.last) and len(whole) > 7 and any(whole in letters(t) for t in texts.values())
