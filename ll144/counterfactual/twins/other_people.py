"""Finds the other people whom a résumé names: leaves out lists of them, and renames the rest."""

import re
from collections.abc import Iterator, Sequence

from ll144.counterfactual.twins.candidate import PARTICLES, TITLE, is_plausible, parse_name
from ll144.counterfactual.twins.catalog import PerturbationCatalog
from ll144.counterfactual.twins.passing_names import passing_names
from ll144.counterfactual.twins.sections import heading, lines, outline, section_at, section_lines
from ll144.counterfactual.twins.spans import Edit, line_end, line_start, whole_words
from ll144.lexicon import (
    is_given_name,
    is_ordinary,
    is_plain_english,
    is_surname,
)

LEFT_OUT = "others_left_out"
"""The kind of an edit that takes out a citation or a section about other people."""

_WORD = r"(?!Ph\.? ?D)(?:[OD]['’])?[^\W\d_a-z][^\W\d_]+(?:[-'’](?!s\b)[^\W\d_]+)*"
_INITIAL = r"(?:[A-Z]\.[ -]?|[A-Z] )"
_SURNAME = rf"(?:(?:{'|'.join(PARTICLES)}) )*{_WORD}"
_PERSON = rf"(?:{_INITIAL}{{0,4}}{_WORD} {_INITIAL}{{0,4}}|(?:[A-Z]\.[ -]?){{1,4}}){_SURNAME}"
_TITLE = (
    rf"(?:(?:Dr|Prof)\.-Ing\.|(?!Ms\.? (?:Office|Word|Excel|Power|Access|Project|Outlook|SQL))"
    rf"{TITLE}|(?:Assoc|Asst|Drs|Profs|Engr|Atty|Hon|Mdm|Smt)\.|(?:Professors?|Sir|Madam|Shri)\b)"
)
_ROLES = (
    "supervisor|manager|advis[eo]r|mentor|guide|instructor|collaborator|reference|referee|teacher"
    "|team ?(?:member|mate)|author|investigator|PI|curator|committee(?: member)?"
)
_OTHERS = re.compile(
    rf"\b{_TITLE}(?: ?\(?{_TITLE}\)?){{0,2}} {{0,2}}[\[*_]*(?<=[ .\[*_])"
    rf"({_PERSON}|{_INITIAL}{{0,4}}{_SURNAME})"
    r"|\b(?i:supervisors?|advis[eo]rs?|mentors?|(?-i:PI)|instructors?|(?:supervised|advised) by)"
    rf"[*_ ]*(?::|(?<=by )|(?<= )[-–])[*_ ]*(?!{_TITLE}|Yes|No|Self|TB[AD])"
    rf"({_INITIAL}{{0,4}}{_SURNAME})(?=[*_]*(?:[;)\n]|\.(?!\w)|$| \(|,))"
    rf"|\b(?i:(?:{_ROLES})s?|emergency contact|contact person)"
    rf"[*_ ]*:[*_ ]*(?!{_TITLE})({_PERSON})|\b(?i:report(?:ed|ing|s) to|(?:supervised|advised"
    r"|mentored|guided|recommended|taught|curated|directed) by|(?:guidance|supervision|direction"
    r"|mentorship) of|(?:show|exhibition|co-?(?:authored|founded|taught|wrote|written)) with"
    r"|(?:studied|trained) under|(?-i:lab|laboratory|studio|chambers) of) +"
    rf"(?!{_TITLE})({_PERSON})"
    r"|\b(?:artist|curator|advis[eo]r|supervisor|mentor|colleague|co-?founder|professor|Senator"
    rf"|Judge(?! Advocate)|Congress(?:wo)?man|Rev\.) (?!{TITLE})({_PERSON})"
    rf"|\b(?:Udemy|Coursera|Pluralsight|Skillshare) "
    rf"\((?![^()]*(?:Universi|Online|Certif))({_PERSON})(?=\))"
    rf"|(?<=[a-z] ) *({_PERSON}),? (?:Ph\.? ?D|M\.D)\b"
)
_LAB = re.compile(
    rf"(?:\b(?:[Tt]he|at|in) |[,(|:–—-] ?|(?m:^)[#* ]*)(?!The )((?:{_WORD} )?{_WORD})"
    r"(?:(['’]s) (?:[Ll]ab(?:oratory)?|(?:research )?group)| Lab(?:oratory)?| Research Group)\b"
    r"(?! [A-Z][a-z]+(?:ant|ian|or|er)\b)"
)
_SUBJECT = re.compile(
    r"(?i).*(?:ics|ogy|ware|tech)|(?:bio|neuro|nano|micro|cyber|electr|geo|eco).*|fab|jupyter|\w\w"
)
_AND = re.compile(rf"(?:(,? (?:and|&))|[,;]) +(?:{TITLE} ?)?({_PERSON})")
_THIRD = re.compile(rf" {_WORD}(?=[,.;)]| \(| [a-z&]|\n|$)")
_LOWERCASE = re.compile(r" [a-z]{3,}\b")
_NAMED_AFTER = re.compile(r"(?: High| Memorial)? (?:School|College|Hospital|Award|Prize)\b")
_CITES = re.compile(r"(?:19|20)\d\d|http|doi")
_LIST = re.compile(r"(?:\n+[ \t]*(?:[-•*+●▪]|\[?\d\d?[.)\]])[ \t].*(?:\n[ \t]+\S.*)*)+|\n+[^#\n].*")
_CITED = rf"(?:{_WORD}, [A-Z]\b\.?(?:[ -]?[A-Z]\.)*|{_WORD} [A-Z]{{1,2}}|(?:[A-Z]\.[ -]?)+{_WORD})"
_CITATION = re.compile(
    rf"^[\W\d]*{_CITED}[*†_]*(?: \([\w-]+\))?(?:[,;]? (?:and|&)|[,;]) "
    rf"[*_]*{_CITED}[*†_]*(?:[,;.]| \()"
    rf".*\b(?:19|20)\d\d\b|{_WORD},? et\.? al\b"
)
_INITIALED = rf"{_WORD}, (?:[A-Z]\.[ -]?)*[A-Z]\.|(?:[A-Z]\.[ -]?)+ ?{_WORD}"
_AUTHOR = rf"{_INITIALED}|{_PERSON}(?: {_WORD})?|{_WORD},? [A-Z]{{1,2}}\b"
_BETWEEN = r"[*†_]*(?:[,;]? (?:and|&) |[,;]\s?)[*_]*"


def left_out(
    field: str, text: str, own: Sequence[Edit], catalog: PerturbationCatalog
) -> Iterator[Edit]:
    """Edits that take out publications, grants and references, which no new names would disguise.

    `own` are the candidate's full names.
    """
    # A page's footer, or its other column, may follow the last section.
    signed = [
        start
        for name in own
        if not re.search(r"\w", text[(start := line_start(text, name.start)) : name.start])
        and re.match(r"[*_ ]*(?:\n|$|[|•·])", text[name.end :])
    ]
    previous = ""
    for section in outline(text, catalog):
        # A referee's name may be set like a heading.
        title = re.findall(r"[^\W\d_]+", text[section.start : section.body])
        named = 1 < len(title) < 6 and not is_plain_english(" ".join(title))
        referee = named and (previous, section.kind) == ("references", "other")
        kind = previous if referee else section.kind
        previous = kind
        end = min((at for at in signed if section.body <= at < section.end), default=section.end)
        body = text[section.body : end]
        # With no year or link below it, "Presentations" may be one of a list of skills.
        cites = kind in ("publications", "grants") and _CITES.search(body)
        on_request = "request" in body.lower() and len(body.split()) < 12
        if cites or (kind == "references" and not on_request):
            yield Edit(field, section.start, end, "", LEFT_OUT)
    for start, line in lines(text) if "\n" in text else ():
        within = section_at(text, start, catalog)
        if (kind := heading(line, catalog)) in ("publications", "grants") and kind != within:
            # Under a job or a degree, only the list right below the heading is its own.
            listed = _LIST.match(text, start + len(line))
            if listed and _CITES.search(listed[0]):
                yield Edit(field, start, min(listed.end() + 1, len(text)), "", LEFT_OUT)
        elif within and _CITATION.search(line):
            end = start + len(line) + 1
            # Its title may be wrapped onto the lines below.
            while (more := text[end : line_end(text, end)]).strip()[:1].islower():
                end += len(more) + 1
            yield Edit(field, start, min(end, len(text)), "", LEFT_OUT)


def other_people(
    field: str, text: str, own: Sequence[Edit], hidden: Sequence[str], catalog: PerturbationCatalog
) -> Iterator[Edit]:
    """Edits for references, managers and co-authors, and for the names among `hidden`.

    `own` are the candidate's full names.
    """
    passing = [(text[start:end], sure) for start, end, sure in passing_names(text, catalog)]
    people = [name for name, sure in passing if sure]
    for found in _OTHERS.finditer(text):
        if not _NAMED_AFTER.match(text, found.end()):
            people += _named_from(found)
    for _, line in section_lines(text, ("references",), catalog):
        pattern = rf"[\W\d]*(?:Name\W+)?(?:{TITLE} )?({_PERSON}(?: {_WORD})?)(?! [A-Z])"
        people += (
            one for one in re.findall(f"^{pattern}", line) if not _is_employer(one, text, catalog)
        )
    people += _heads_of_labs(text, catalog)
    for _, line in section_lines(text, ("publications",), catalog):
        people += re.findall(rf"(?<![\w.])(?:{_INITIALED})", line)
    for mention in own:
        if section_at(text, mention.start, catalog) not in ("", "contact", "personal"):
            people += _listed_with(text, mention)
    told = [found for one in hidden for found in whole_words(one).findall(text) if _is_name(found)]
    people += told
    # With a surname that is replaced anyway, a doubtful name is a relative's, or is given in full.
    known = {*map(_surname, people), *(_surname(text[one.start : one.end]) for one in own)}
    people += (name for name, _ in passing if " " in name and _surname(name) in known)
    given, family = catalog.words["other_first"], catalog.words["other_last"]
    surnames = {person: _surname(person) for person in people}
    numbers = {surname: number for number, surname in enumerate(dict.fromkeys(surnames.values()))}
    alone: list[Edit] = []
    for person in sorted(surnames, key=len, reverse=True):
        # Initials may spell a word that rules out a name, such as "JS".
        dotted = re.sub(r"^([A-Z])([A-Z]) (?=[A-Z][a-z])", r"\1.\2. ", person)
        if (name := parse_name(dotted)) and (person in told or is_plausible(name, catalog)):
            number = numbers[surnames[person]]
            first, last = given[number % len(given)], family[number % len(family)]
            form = f"{first} {last}" if name.last else last
            if re.match(_INITIAL, person):
                form = f"{first[0]}. {last}"
            elif re.search(r" (?:(?:[A-Z]\.-?){1,3}|[A-Z]{1,2})$", person):
                form = f"{last}, {first[0]}." if "," in person else f"{last} {first[0]}"
            for found in re.finditer(rf"(?<!\w){re.escape(person)}(?!\w)", text):
                yield Edit(field, *found.span(), "", "other_person", form)
            alone += (
                Edit(field, *span, "", "other_person", last)
                for span in _bare_mentions(surnames[person], text)
            )
    yield from alone


def _is_name(words: str) -> bool:
    return bool(re.fullmatch(rf"{_PERSON}(?: {_SURNAME}){{0,2}}|{_INITIAL}{{0,4}}{_WORD}", words))


def _surname(person: str) -> str:
    words: list[str] = re.findall(_WORD, person.partition(",")[0])
    return next((word for word in reversed(words) if len(word) > 2), person)


def _bare_mentions(surname: str, text: str) -> Iterator[tuple[int, int]]:
    """Where `surname` stands by itself, and is neither a plain word nor part of another name."""
    if re.search(rf"\b{re.escape(surname.lower())}\b(?![@.]\w)", text):
        return
    for found in re.finditer(rf"\b{re.escape(surname)}\b(?! (?!Lab|Group)[A-Z])", text):
        before = text[line_start(text, found.start()) : found.start()]
        if not re.search(r"(?:\b(?!The )[A-Z]\w+|(?:University|College) of) $", before):
            yield found.span()


def _heads_of_labs(text: str, catalog: PerturbationCatalog) -> Iterator[str]:
    """The people in "the Okoro Lab" and "Tuva Okoro's group". "The Robotics Lab" names nobody."""
    for found in _LAB.finditer(text):
        words, line = found[1].split(), text[line_start(text, found.start(1)) : found.start(1)]
        listed = section_at(text, found.start(1), catalog) in ("skills", "courses", "coursework")
        if listed or "course" in line.lower() or found[1].isupper():
            continue
        in_full = len(words) > 1 and _has_given_name(found[1])
        plain = any(
            _SUBJECT.fullmatch(word)
            or (is_ordinary(word) and not is_surname(word))
            or re.search(rf"\b{re.escape(word.lower())}\b", text)
            for word in words
        )
        if in_full or ((len(words) == 1 or found[2]) and not plain):
            yield found[1]


def _is_employer(words: str, text: str, catalog: PerturbationCatalog) -> bool:
    """Whether words that open a line among the references are a firm from the work history."""
    firm = r"(?:^\W*|(?i:company|employer|organi[sz]ation)[\w ]*:\W*|\bat |[,|–—-] )"
    return not _has_given_name(words) and any(
        re.search(firm + re.escape(words), line) and not _OTHERS.search(line)
        for _, line in section_lines(text, ("experience",), catalog)
    )


def _has_given_name(person: str) -> bool:
    first, *_, last = person.split() * 2
    return is_given_name(first) and not (is_ordinary(first) and is_ordinary(last))


def _named_from(found: re.Match[str]) -> Iterator[str]:
    """The person in `found`, and those who are listed after them."""
    text, group = found.string, found.lastindex or 0
    person, end = found[group], found.end(group)
    # "Senator Representing Art" is nobody.
    while not is_plain_english(person):
        yield person
        slip = _LOWERCASE.match(text, end) if " " not in person else None
        if third := (slip if slip and not is_ordinary(slip[0]) else _THIRD.match(text, end)):
            yield person + third[0]
            end = third.end()
        more = _AND.match(text, end)
        # After a comma may come the first person's title or employer.
        if not more or not (
            more[1] or _has_given_name(more[2]) or re.match(",? (and|&) ", text[more.end() :])
        ):
            return
        person, end = more[2], more.end()


def _listed_with(text: str, mention: Edit) -> Iterator[str]:
    """The names in a list of authors, on either side of the candidate's."""
    after = text[mention.end : line_end(text, mention.end) + 100]
    while found := re.match(
        rf"{_BETWEEN}({_AUTHOR})(?=[*†_]*(?:[,;.:]| and | &| ?\(|\n|$))", after
    ):
        yield found[1]
        after = after[found.end() :]
    before = text[max(line_start(text, mention.start), mention.start - 400) : mention.start]
    while found := re.search(rf"(?<![\w.])({_AUTHOR}){_BETWEEN}$", before):
        yield found[1]
        before = before[: found.start()]
