"""Finds where the candidate lives and where a college is, in the United States or abroad."""

import re
from collections.abc import Iterator, Sequence
from functools import cache

from babel import Locale

from ll144.counterfactual.twins.catalog import PerturbationCatalog
from ll144.counterfactual.twins.sections import (
    SCHOOLING,
    header_lines,
    heading,
    lines,
    section_at,
    section_lines,
)
from ll144.counterfactual.twins.spans import Edit, blanked, line_end, line_start, without_overlaps

STREET = "120 Main Street"
HOME = "{city}, {state} {zip}"

_LONGEST_LINE = 1_000
_HISTORY = ("experience", "education", "volunteering")
_STATE = (
    r"(?:A[KLRZ]|C[AOT]|D[CE]|FL|G[AU]|HI|I[ADLN]|K[SY]|LA|M[ADEINOST]|N[CDEHJMVY]|N\.[JY]\.|O[HKR]"
    r"|P[AR]|RI|S[CD]|T[NX]|UT|V[AIT]|W[AIVY]|D\.C\.|ON|BC|QC|NSW|VIC)"
)
_UNIT = r"(?:(?i:Apt|Apartment|Suite|Ste|Unit|Floor|Fl)\b\.?[ ]?\#?|\#)\w+"
_STREET = re.compile(
    rf"(?x)(?:(?<!\w){_UNIT}(?<![a-z]{{3}}),[ ])?"
    r"""(?<![^\W_])(?:\d{1,5}(?:-\d{1,3})?[A-Z]?[ ]
    (?:(?:[A-Z][\w'’]*\.?|\d+(?:st|nd|rd|th)?)[ ]){0,4}
    (?=[A-Z])(?i:Street|St|Avenue|Ave|Road|Rd|Boulevard|Blvd|Lane|Ln|Drive|Dr|Court|Ct|Place|Pl|Way
    |Terrace|Parkway|Pkwy|Highway|Circle|Broadway|Plaza|Square|Trail|Concourse)\b\.?
    (?:[ ](?:[NS][EW]|West|East)\b)?"""
    rf"(?:,?[ ]+{_UNIT})?|P\.?[ ]?O\.?[ ]Box[ ]\d+)"
)
_PLACE = re.compile(
    rf"""(?x)\b(?:[A-Z][\w.'’-]*[ ]){{0,2}}[A-Z][\w.'’-]*,?[ ]
    (?:{_STATE}|(?<=,[ ])(?:[A-Z][a-z]+[ ])?[A-Z][a-z]+(?![ ]\d+[ ][a-z]))
    ,?[ ]\d{{5}}(?:-\d{{4}})?\b(?:,?[ ](?:USA?|United[ ]States)\b)?"""
)
# With no state, only the street before it shows that this is a town and its ZIP code.
_TOWN = re.compile(r"\0[ ,|•·\n]{1,3}((?:[A-Z][\w.'’-]*,? ){1,3}\d{5}(?:-\d{4})?)\b")
_LABELED = re.compile(
    r"(?im)(?:^|[|•·\t]|(?<=\0 )(?=(?-i:[A-Z])))[^\w\n\0]*"
    r"(?:(?:home|mailing|permanent|present|current|postal|residential"
    r"|correspondence) )?(address|residence|location|home ?town|place)[*_ \t]*:-?[*_ \t]*"
    r"([^|•·\t\n\0]*[\w)])"
)
_RESIDES = re.compile(r"(?i)\b(?:based|living|located|residing|live) in [*_]*")
_NO_PLACE = re.compile(r"(?i)(?:yes|no|none|n/a|citizen|permanent(?: resident)?)(?:$| ?[,(])")
_POSTAL = re.compile(
    r"(?i:\b(?:vill(?:age)?|p\.[os]|dist(?:rict|t)?|taluka?|tehsil|pin ?(?:code|no)?)\b[ .]*[:-]"
    r"|\bp[. ]+o\b\.?(?:,|$)"
    r"|\b(?:flat|house|plot|h\.? ?no|door|blk|block|sector|apt)\b[ .:#-]*"
    r"(?:n[o0][ .:-]*)?[a-z]?-?\d"
    r"|\b(?:farm|stand|lot|erf|villa|building|room) (?:n[o0]\b|#)[ .:-]*\d"
    r"|\d.*\b(?:nagar|colony|marg|road|street|lane|rue|calle|jalan|via|avenue)\b|stra(?:ss|ß)e \d)"
    rf"|[A-Za-z][ ,(–-]+\d{{5,6}}\)?\.?$|^\d{{4,5}} [A-Z][^\W\d]+(?:,|$)|\b{_STATE} \d{{5}}\b"
    r"|\b[A-Z]{1,2}\d[A-Z\d]? \d[A-Z]{2}\b|\b[A-Z]\d[A-Z] ?\d[A-Z]\d\b"
)
_SEGMENT = re.compile(r"[^\W_](?:(?! [-–—/] (?!\d{5})|  )[^|•·\u2190-\u2bff\t\n\0:<>*\[\]])*")
_WORD = r"[A-ZÀ-Ý][^\W\d_]*(?:[.'’-][^\W\d_]+)*"
_CITY = rf"(?:(?:St|Ft|Mt)\. )?{_WORD}(?: {_WORD}){{0,2}}"
_PART = r"(?:[A-ZÀ-Ý][\w.'’-]*|#?\d[\w/-]*)"
_BEFORE_ADDRESS = re.compile(rf"(?<![^\s|•·:*])(?=.*\d)(?:{_PART},? {{1,2}}){{1,6}}\Z")
_AFTER_ADDRESS = re.compile(
    rf"(?:(?:,? {{1,2}}|,\n){_PART}){{1,8}}(?=[,.]?(?:$|[ *_]*[|•·\t\0(]|  ))", re.M
)
_NO_HOME = re.compile(r"(?i)\b(?:remote|hybrid|e-?mail|phone|tel|mobile|cell|linkedin|github)\b")
_IN_A_TOWN = re.compile("of|st|nd|rd|th|del?|d[oa]|la|[ea]l|es|am|upon")
_CAMPUS_ADDRESS = re.compile(
    r"[*_]*(?:, ?| [-–—|] )((?:[^,|;\t]+, ){2,}[^,|;\t\d]*\d{5,6}(?!\d)"
    # The postal code may be gone already.
    r"|(?=[^|;\t]*\b(?:Jl\.|Jalan|Road|Street|Marg|Calle|Rue) ?)"
    r"(?:[^,|;\t]+, ){2,}[^,|;\t\d]*[a-z](?=$|\t| \|))"
)
_NO_ADDRESS = re.compile(
    r"(?i:universi|bachelor|master|degree|diploma|gpa)"
    r"|\b(?:[BM]\.?(?:Sc?|A|Tech)|(?:19|20)\d\d)\b"
)
_NO_CITY = re.compile(
    r"(?i)\b(?:jan|feb|mar|apr|may|june?|july?|aug|sept?|oct|nov|dec|january|february|march|april"
    r"|august|\w+ember|october|spring|summer|fall|winter|expected|present|online|honou?rs|laude"
    r"|major|minor|sciences?|arts|engineering|business|studies|\w+ology|\w+ics|english|history"
    r"|nursing|finance|accounting|marketing|management|chemistry|design|law|education|dept"
    r"|department|year|faculty|affiliated|accredited)\b"
)


@cache
def location_pattern(catalog: PerturbationCatalog) -> re.Pattern[str]:
    """A place that ends in a state or a country, such as "Tempe, AZ" or "Pune, India"."""
    countries = (name for code, name in Locale("en").territories.items() if code.isalpha())
    names = sorted({*countries, *catalog.words["regions"]}, key=lambda name: (-len(name), name))
    region = "|".join(re.escape(form) for name in names for form in (name, name.upper()))
    return re.compile(
        rf"(?<![^\W\d_])(?<!\.)(?:(?:{_CITY}, ?)(?:{_STATE}|{region})|{_CITY} {_STATE}|{region})"
        rf"(?:, ?(?:{_STATE}|{region})){{0,2}}(?: \d{{5}})?(?![^\W_])"
    )


def address_edits(
    field: str, text: str, taken: Sequence[Edit], catalog: PerturbationCatalog
) -> Iterator[Edit]:
    """Edits for streets, towns and postal codes, apart from the spans that are `taken`."""
    header = header_lines(text, catalog) if "\n" in text else []
    header += _beside_the_email(text, header, taken, catalog)
    edits = without_overlaps(_addresses(field, text, header, taken, catalog))
    about_person = dict(header)
    for edit in list(edits):
        if edit.kind in ("street", "place") and line_start(text, edit.start) in about_person:
            edits += _rest_of_address(edit, blanked(text, [*taken, *edits]), catalog)
    yield from edits


def _beside_the_email(
    text: str,
    header: Sequence[tuple[int, str]],
    taken: Sequence[Edit],
    catalog: PerturbationCatalog,
) -> list[tuple[int, str]]:
    """The short lines around the email, where a page's columns have put it under some heading."""
    email = next((edit for edit in taken if edit.kind == "email"), None)
    if not email or line_start(text, email.start) in dict(header):
        return []
    if section_at(text, email.start, catalog) in _HISTORY:
        return []
    every = list(lines(text))
    at = sum(start <= email.start for start, _ in every)
    return [line for line in every[max(0, at - 3) : at + 2] if len(line[1]) < 60]


def _rest_of_address(edit: Edit, text: str, catalog: PerturbationCatalog) -> Iterator[Edit]:
    """Edits that take out the house, district or code beside `edit`, whatever their form."""
    start = line_start(text, edit.start)
    before, after = (
        _BEFORE_ADDRESS.search(text, start, edit.start),
        _AFTER_ADDRESS.match(text, edit.end),
    )
    for found in filter(None, (before, after)):
        words = found[0].strip(" ,\n")
        if not (has_title(words, catalog) or heading(words, catalog) or _NO_HOME.search(words)):
            yield Edit(edit.field, *found.span(), "", "private")


def _addresses(
    field: str,
    text: str,
    header: Sequence[tuple[int, str]],
    taken: Sequence[Edit],
    catalog: PerturbationCatalog,
) -> Iterator[Edit]:
    about_person = {start for start, _ in header}
    plain, text = text, blanked(text, taken)
    labeled = [
        _labeled_address(field, found, catalog)
        for found in _LABELED.finditer(text)
        if not _NO_PLACE.match(found[2])
        and (
            found[1].lower() == "address"
            or line_start(text, found.start(1)) in about_person
            or found.start() in dict(section_lines(plain, ("declaration",), catalog))
        )
    ]
    text = blanked(text, labeled)
    streets = [
        _street(field, found, plain, catalog)
        for found in _STREET.finditer(text)
        if _is_address(found)
    ]
    # With the streets blanked, "Main Street Albany, NY 12207" is not all taken for the city.
    text = blanked(text, streets)
    spans = [found.span() for found in _PLACE.finditer(text)]
    spans = spans or [found.span(1) for found in _TOWN.finditer(text)]
    places = [Edit(field, *span, "", "place", HOME) for span in spans]
    places = [
        _with_street(text, p) if line_start(text, p.start) in about_person else p for p in places
    ]
    at_home = [place for place in places if line_start(text, place.start) in about_person]
    if not header:
        at_home = [p for p in places[:1] if section_at(text, p.start, catalog) not in _HISTORY]
    # An employer's or a college's town stays, without the ZIP code that would pass for the home's.
    for place in places:
        if place not in at_home and (
            digits := re.search(r",? [\d-]{5,}.*", text[place.start : place.end])
        ):
            yield Edit(field, place.start + digits.start(), place.end, "", "private")
    homes = [*labeled, *at_home]
    residences = list(_residences(field, text, catalog))
    yield from (*streets, *residences, *homes)
    for start, end in _address_spans(blanked(text, [*places, *residences]), header, catalog):
        if not homes:
            homes.append(Edit(field, start, end, "", "place", HOME))
            yield homes[0]
        elif re.search(r"\d", text[start:end]):
            yield Edit(field, start, end, "", "street", "Apt. 2" if streets else STREET)
        else:
            yield Edit(field, start, end, "", "place", "{city}, {state}")


def _residences(field: str, text: str, catalog: PerturbationCatalog) -> Iterator[Edit]:
    """Edits for the town in "based in Lyon, France", which would contradict the made-up home."""
    for found in _RESIDES.finditer(text):
        place = location_pattern(catalog).match(text, found.end())
        if place and section_at(text, found.start(), catalog) in ("", "summary", "profile"):
            zone = re.match(r" \((?:UTC|GMT)[^()\n]*\)", text[place.end() :])
            end = place.end() + len(zone[0] if zone else "")
            yield Edit(field, place.start(), end, "", "place", "{city}, {state}")


def _street(field: str, found: re.Match[str], text: str, catalog: PerturbationCatalog) -> Edit:
    """The made-up street for a home. An employer's or a college's is left out."""
    start, end = found.span()
    if section_at(text, start, catalog) in _HISTORY:
        if text[:start].endswith(", "):
            return Edit(field, start - 2, end, "", "private")
        if text.startswith(", ", end):
            return Edit(field, start, end + 2, "", "private")
    return Edit(field, start, end, "", "street", STREET)


def _with_street(text: str, place: Edit) -> Edit:
    """`place` from its house number on, where the street before it has no word such as "Road"."""
    before = text[line_start(text, place.start) : place.start]
    if street := re.search(r"(?<![\w-])\d{1,5},? (?:[\w.#'’-]+,? ){0,5}$", before):
        return Edit(
            place.field, place.start - len(street[0]), place.end, "", "place", f"{STREET}, {HOME}"
        )
    return place


def _labeled_address(field: str, found: re.Match[str], catalog: PerturbationCatalog) -> Edit:
    """The value after a label, with the lines below that carry it on."""
    text, end = found.string, found.end(2)
    if found[1].lower() == "address":
        end = _end_of_block(text, found, catalog)
    while more := re.match(r"([ ,.]*)\n[ \t]*([^\n\0|]{0,70}[\w)])(?=[ ,.]*(?:\n|$))", text[end:]):
        line = more[2]
        wrapped = "," in more[1] and ":" not in line
        if not (wrapped or _POSTAL.search(line) or location_pattern(catalog).fullmatch(line)):
            break
        end += more.end()
    form = f"{STREET}, {HOME}" if found[1].lower() == "address" else HOME
    return Edit(field, found.start(2), end, "", "place", form)


def _end_of_block(text: str, found: re.Match[str], catalog: PerturbationCatalog) -> int:
    """The end of an address that goes on after tabs, in indented lines, or down to its code."""
    end = found.end(2)
    if rest := re.compile(r"[ ,.]*\t[^\n\0|•·:]*\w(?=[ .]*(?:\n|$))").match(text, end):
        end = rest.end()
    label = text[line_start(text, found.start(1)) : found.start(1)]
    margin = len(label) - len(label.lstrip())
    place = end
    for _ in range(4):
        more = re.compile(r"[ ,.]*\n([^\n\0|•·:#*]*[\w)])(?=[ ,.]*(?:\n|$))").match(text, place)
        if not more or len(more[1].split()) > 8:
            break
        line, place = more[1], more.end()
        if heading(line, catalog) or has_title(line, catalog) or SCHOOLING.search(line):
            break
        indented = len(line) - len(line.lstrip()) > margin
        if indented or _POSTAL.search(line) or re.fullmatch(r"\d{4,6}", line.strip()):
            end = place
    return end


def _address_spans(
    text: str, header: Sequence[tuple[int, str]], catalog: PerturbationCatalog
) -> list[tuple[int, int]]:
    """The stretches of the header that are an address of any country's form."""
    spans: list[tuple[int, int]] = []
    for at, line in (one for one in header if len(one[1]) < _LONGEST_LINE):
        for found in _SEGMENT.finditer(text, at, at + len(line)):
            part, start = found[0].rstrip(" ,.(-–—/"), found.start()
            part = re.sub(r"(?i) \([^()]*(?:remote|relocat|hybrid)[^()]*\)$", "", part)
            words = re.findall(r"[^\W\d_]+", part)
            prose = sum(word.islower() and len(word) > 2 for word in words) > 3
            label = re.match(r"[*_ ]*:", text[found.end() :]) and not re.search(r"[\d,]", part)
            elsewhere = re.search(
                r"(?i)(?:relocat|authori[sz]|visa|availab)[^|•·]*$", text[at:start]
            )
            if prose or label or elsewhere or SCHOOLING.search(re.sub(rf"\b{_STATE}\b", "", part)):
                continue
            # An address that is wrapped leaves a comma at the end of its first line.
            wrapped = found[0].endswith(",") and location_pattern(catalog).match(
                text, found.end() + 1
            )
            if not _POSTAL.search(part) and not wrapped:
                place = next(
                    (p for p in location_pattern(catalog).finditer(part) if p.end() == len(part)),
                    None,
                )
                titled = has_title(part, catalog)
                if not place or (titled and ("," not in place[0] or not place.start())):
                    continue
                if titled or any(
                    word.islower() and not _IN_A_TOWN.fullmatch(word) for word in words
                ):
                    start += place.start()
            # The town of "Giza - Egypt".
            if town := re.search(rf"(?:^|[^\w ] |  )({_CITY}) [-–] $", text[at:start]):
                start = start if has_title(town[1], catalog) else at + town.start(1)
            end = found.start() + len(part)
            if spans and re.fullmatch(r"[\s,.|•·–-]*", text[spans[-1][1] : start]):
                start = spans.pop()[0]
            spans.append((start, end))
        if spans and _carries_on(text, spans[-1], at, line, catalog):
            spans[-1] = (spans[-1][0], at + len(line))
    return spans


def _carries_on(
    text: str, address: tuple[int, int], at: int, line: str, catalog: PerturbationCatalog
) -> bool:
    """Whether `line` is the next of an address that has not come to its state or postal code."""
    start, end = address
    return bool(
        end < at
        and re.fullmatch(r"[ ,.]*\n", text[end:at])
        and len(line.split()) <= 3
        and re.fullmatch(r"(?:[^\W\d_]|[ ,.])+", text[at : at + len(line)])
        and not re.search(r"\d{4}$", text[start:end])
        and not location_pattern(catalog).search(text[start:end])
        and not has_title(line, catalog)
    )


def has_title(text: str, catalog: PerturbationCatalog) -> bool:
    return any(word in catalog.words["job_titles"] for word in re.findall(r"\w+", text.lower()))


def campus_span(text: str, college: Edit, catalog: PerturbationCatalog) -> tuple[int, int] | None:
    """Where the résumé says which town `college` is in: after it, or on a line next to it."""
    pattern, end = location_pattern(catalog), line_end(text, college.end)
    postal = _CAMPUS_ADDRESS.match(text, college.end, end)
    if postal and not _NO_ADDRESS.search(postal[1]):
        return postal.span(1)
    for found in pattern.finditer(text, college.end, end):
        between = text[college.end : found.start()]
        # In a sentence, a place further on is not the college's.
        if between != " in " and re.match(r" [a-z]+ ", between):
            return None
        if between != " in " and re.search(
            r"(?i);|universi|college\b(?! of)|\b(?:in|of) $", between
        ):
            break
        if not is_subject(found[0]):
            # A district may stand before the town.
            district = re.fullmatch(
                rf"(, ?)(?:(?:la|el|al) )?(?:{_CITY}, ?)*(?:{_CITY} )?", between
            )
            whole = district and not is_subject(between)
            return college.end + len(
                district[1]
            ) if district and whole else found.start(), found.end()
    town = re.match(
        rf"[*_]*(?:, ?| [-–—] | \()({_CITY})"
        r"(?=[*_]*(?:$|[,.;|()\t]|  | [-–—|(\d]| (?:with|in|from) ))",
        text[college.end : end],
    )
    # "Jon M." begins the name of a school within the college.
    if town and not (
        is_subject(town[1]) or has_title(town[1], catalog) or re.search(r" [A-Z]$", town[1])
    ):
        return college.end + town.start(1), college.end + town.end(1)
    for line in list(re.finditer(r".+", text[end : end + 300]))[:2]:
        if re.search(r"(?i)universi|college|school|institut", line[0]):
            break
        for part in _SEGMENT.finditer(line[0]):
            place = pattern.match(part[0])
            if place and "," in place[0] and not is_subject(place[0]):
                start = end + line.start() + part.start()
                return start, start + place.end()
    return None


def is_subject(words: str) -> bool:
    """Whether words that are shaped like a town are a degree, its subject or its date."""
    town = re.sub(rf",? {_STATE}\b|(?:State )?College(?: Park| Station)?", "", words)
    return bool(_NO_CITY.search(town) or SCHOOLING.search(town))


def _is_address(found: re.Match[str]) -> bool:
    """Whether a match is a street address, by its context: "12 Supreme Court briefs" is not."""
    rest = found.string[found.end() : found.end() + 50]
    dated = re.match(r"(19|20)\d\d ", found[0])
    at_the_top = found.string.count("\n", 0, found.start()) < 5
    if found.string[: found.start()].endswith(", ") and re.match(r" [-–—|]|\n", rest):
        return True
    if re.search(r"\b\d{5}\b", rest) or (not dated and re.search(r", [A-Z]{2}\b", rest)):
        return True
    return not re.match(r" [a-z]{3}", rest) and (at_the_top or not dated)
