"""Finds contact details and other people's names in a résumé, and makes up their replacements.

The domains are reserved for examples, and numbers from 555-0100 to 555-0199 for fiction.
"""

import re
from collections.abc import Iterator

from ll144.counterfactual.twins.candidate import (
    PARTICLES,
    TITLE,
    Name,
    is_plausible,
    letters,
    parse_name,
)
from ll144.counterfactual.twins.catalog import PerturbationCatalog
from ll144.counterfactual.twins.sections import section_lines
from ll144.counterfactual.twins.spans import Edit

STREET = "100 Example Street"
_DOT = r"(?:\.| ?[\[(]dot[\])] ?)"
EMAIL = re.compile(
    rf"[\w.%+'-]{{1,64}}(?:{_DOT}\w+)? ?(?:@|[\[(]at[\])]) ?(?:[\w-]+{_DOT})+[A-Za-z]{{2,}}\b"
)

_PHONE = re.compile(
    r"""(?x)(?<![\w$])(?:
      \+\d{1,3}(?:[ .-]?\(?\d{1,4}\)?){2,5}\d
    | (?:1[ .-]?)?(?:\(\d{3}\)[ .-]?|\d{3}[ ]?[./–-]?[ ]?)\d{3}[ ]?[./–-]?[ ]?\d{4}
    | 0\d{2,4}[ -]\d{3,4}[ -]?\d{3,4}
    )(?:[ ]?(?:x|ext\.?)[ ]?\d{1,5})?(?!\w)"""
)
_LABELED_PHONE = re.compile(r"(?i)\b(?:phone|tel|mobile|cell|fax)\.?:? *(\(?\d[\d ().-]{5,}\d)")
_LINK = re.compile(
    r"""(?x)(?<![\w@.-])(?:(?i:https?://|www\.)[^\s<>|)\]]+
    | (?:[\w-]+\.){1,4}(?:com|org|net|io|dev|me|co|edu|info|page|site)\b(?:/[^\s<>|)\]]*)?
    )(?<![.,;:])"""
)
_HANDLE = re.compile(
    r"(?i)(?<![\w.])@\w{2,}|\b(?:skype|twitter|github|linkedin|instagram): *([\w-]+)(?= *$| \|)",
    re.M,
)
_UNIT = r"(?:(?i:Apt|Apartment|Suite|Ste|Unit|Floor|Fl)\b\.?[ ]?\#?|\#)\w+"
_STREET = re.compile(
    rf"(?x)(?:(?<!\w){_UNIT}(?<![a-z]{{3}}),[ ])?"
    r"""\b(?:\d{1,5}(?:-\d{1,3})?[A-Z]?[ ](?:(?:[A-Z][\w'’]*\.?|\d+(?:st|nd|rd|th)?)[ ]){0,4}
    (?=[A-Z])(?i:Street|St|Avenue|Ave|Road|Rd|Boulevard|Blvd|Lane|Ln|Drive|Dr|Court|Ct|Place|Pl|Way
    |Terrace|Parkway|Pkwy|Highway|Circle|Broadway|Plaza|Square|Trail|Concourse)\b\.?
    (?:[ ](?:[NS][EW]|West|East)\b)?"""
    rf"(?:,?[ ]{_UNIT})?|P\.?[ ]?O\.?[ ]Box[ ]\d+)"
)
_PLACE = re.compile(
    r"""(?x)\b(?:[A-Z][\w.'’-]*[ ]){0,2}[A-Z][\w.'’-]*,?[ ]
    (?:A[KLRZ]|C[AOT]|D[CE]|FL|G[AU]|HI|I[ADLN]
    |K[SY]|LA|M[ADEINOST]|N[CDEHJMVY]|N\.[JY]\.|O[HKR]|P[AR]|RI|S[CD]|T[NX]|UT|V[AIT]|W[AIVY]
    |(?<=,[ ])(?:[A-Z][a-z]+[ ])?[A-Z][a-z]+(?![ ]\d+[ ][a-z])),?[ ]\d{5}(?:-\d{4})?\b"""
)
# With no state, only the street before it shows that this is a town and its ZIP code.
_TOWN = re.compile(r"\0[ ,|•·\n]{1,3}((?:[A-Z][\w.'’-]*,? ){1,3}\d{5}(?:-\d{4})?)\b")
_PRIVATE = re.compile(
    r"(?im)\b\d{3}-\d\d-\d{4}\b"
    r"|\b(?:born(?: on)?|birth ?date|date of birth|d\.?o\.?b\.?):?[ \t]+"
    r"((?:\d\d?[./-]){2}\d{2,4}|\d{4}-\d\d-\d\d|(?:\d\d?\w{0,2} \w+|\w+\.? \d\d?\w{0,2}),? \d{4})"
    # A public register turns the number of a license back into a name.
    r"|\b(?:licen[sc]e|registration|npi|bar)(?: ?#| no\.?| number|:)[:# ]*([a-z]{0,3}-?\d[\d-]{4,})"
    r"|\b(?:date of birth|d\.?o\.?b\.?|passport(?: no\.?)?) *: *([^|\n]*\w)"
)
_ADDRESS_LINE = re.compile(r"(?im)^\W*(?:home |mailing )?address\W*: *([^|\n]*\w)")
_WORD = r"[^\W\d_a-z][^\W\d_]+(?:[-'’][^\W\d_]+)*"
_PERSON = rf"{_WORD}(?: [A-Z]\.)?(?: (?:{'|'.join(PARTICLES)}))* {_WORD}"
_OTHERS = re.compile(
    rf"\b{TITLE} ({_PERSON}|{_WORD})|\b(?i:supervisor|manager|advis[eo]r|references?|referee"
    rf"|(?:father|mother|spouse)(?:['’]s)?(?: name)?|emergency contact)"
    rf": *(?!{TITLE})({_PERSON})|\b(?i:report(?:ed|ing|s) to|(?:supervised|advised|mentored) by)"
    rf" (?!{TITLE})({_PERSON})"
)


def contact_edits(field: str, text: str, name: Name | None) -> Iterator[Edit]:
    """Edits for emails, links, phone numbers and private data such as a date of birth.

    Each is replaced whole, even if it holds a name.
    """
    parts = [part for part in map(letters, str(name or "").split()) if len(part) > 2]
    emails = list(EMAIL.finditer(text))
    for found in emails:
        own = found[0] == emails[0][0] or any(part in letters(found[0]) for part in parts)
        yield Edit(field, *found.span(), "", "email", "{email}" if own else "referee@example.com")
    for found in _LINK.finditer(text):
        named = any(part in letters(found[0]) for part in parts)
        if site := re.search(r"(?i)linkedin|github|gitlab|twitter|behance", found[0]):
            yield Edit(
                field, *found.span(), "", "link", f"{site[0].lower()}.example.com/{{handle}}"
            )
        # A bare domain further down is an employer, such as Amazon.com.
        elif named or re.search(r"/|www\.", found[0]) or text.count("\n", 0, found.start()) < 5:
            form = "example.com/{handle}" if named else "example.com/page"
            yield Edit(field, *found.span(), "", "link", form)
    for pattern, kind, form in (
        (_HANDLE, "link", "@{handle}"),
        (_PRIVATE, "private", "(removed)"),
        (_PHONE, "phone", "{phone}"),
        (_LABELED_PHONE, "phone", "{phone}"),
    ):
        for found in pattern.finditer(text):
            yield Edit(field, *found.span(found.lastindex or 0), "", kind, form)


def postal_address_edits(field: str, text: str) -> Iterator[Edit]:
    """Edits for postal addresses: streets, and cities with their ZIP codes."""
    streets = [found for found in _STREET.finditer(text) if _is_address(found)]
    yield from (Edit(field, *found.span(), "", "street", STREET) for found in streets)
    # With the streets blanked, "Main Street Albany, NY 12207" is not all taken for the city.
    for found in streets:
        text = text[: found.start()] + "\0" * len(found[0]) + text[found.end() :]
    places = [found.span() for found in _PLACE.finditer(text)]
    for index, span in enumerate(places or [found.span(1) for found in _TOWN.finditer(text)]):
        form = "New York, NY 10001" if index else "{city}, {state} {zip}"
        yield Edit(field, *span, "", "other_place" if index else "place", form)
    for found in _ADDRESS_LINE.finditer(text):
        yield Edit(field, *found.span(1), "", "street", STREET)


def other_people(field: str, text: str, catalog: PerturbationCatalog) -> Iterator[Edit]:
    """Edits for the names of references and managers that a title, label or heading points out."""
    people = [found[found.lastindex or 0] for found in _OTHERS.finditer(text)]
    for _, line in section_lines(text, ("references", "referees"), catalog):
        if found := re.match(rf"[\W\d]*(?:{TITLE} )?({_PERSON}(?: {_WORD})?)(?! [A-Z])", line):
            people.append(found[1])
    for person in sorted(set(people), key=lambda person: (-len(person), person)):
        if (name := parse_name(person)) and is_plausible(name, catalog):
            for found in re.finditer(rf"\b{re.escape(person)}\b", text):
                form = "Pat Example" if name.last else "Example"
                yield Edit(field, *found.span(), "", "other_person", form)


def _is_address(found: re.Match[str]) -> bool:
    """Whether a match is a street address, by its context: "12 Supreme Court briefs" is not."""
    rest = found.string[found.end() : found.end() + 50]
    if re.search(r"\b\d{5}\b|, [A-Z]{2}\b", rest):
        return True
    dated = re.match(r"(19|20)\d\d ", found[0])
    at_the_top = found.string.count("\n", 0, found.start()) < 5
    return not re.match(r" [a-z]{3}", rest) and (at_the_top or not dated)
