"""Finds the candidate's name in a résumé, and every mention of it."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import pairwise, takewhile

from ll144.counterfactual.twins.catalog import PerturbationCatalog
from ll144.counterfactual.twins.places import location_pattern
from ll144.counterfactual.twins.sections import heading, section_lines
from ll144.counterfactual.twins.spans import Edit
from ll144.lexicon import is_only_a_given_name, is_ordinary, is_plain_english, letters, unaccented

TITLE = r"(?:Mr|Mrs|Ms|Miss|Mx|Dr|Prof)\b\.?"
PARTICLES = ("de", "del", "la", "las", "los", "da", "dos", "di", "van", "von", "der", "bin", "al")

_TOP_LINES = 12
_MOST_PARTS = 12
_LINKS = (*PARTICLES, "y", "e", "bint", "binti", "ibn", "den", "ter")
_SUFFIX = (
    r"(?:,? +(?:Jr|Sr|II|III|IV|Ph\.?D|M\.?D|MBA|CPA|RN|PE|PMP|Esq|BSN|MSN|CFA|CISSP|LCSW"
    r"|[BM]\.?Sc|M\.S)\b\.?)+$"
)
_LABEL = re.compile(
    r"(?im)^[\W_]*(?:(?:full|candidate|applicant) )?name[*_ ]*[:\t\n][\s*_:\"-]*(.+)"
)
_PART_LABELS = tuple(
    re.compile(rf"(?im)(?:^|\t|  )[\W_]*(?:{label})[*_ ]*[:\t|][\s*_]*(.+?)(?=  |\t| \||$)")
    for label in ("(?:first|given)[ _-]?names?|forenames?", "(?:last|family)[ _-]?name|surname")
)
# "Jr." goes with the name, since it would mark a woman's twin as a man. "Sr. Engineer" stays.
_GENERATION = r"(?:,? (?:[JS][Rr]\b(?!\.? [A-Z])\.?|(?:III?|IV)\b(?! \w)))?"
_NICKNAME = rf"[(\"“](?!{TITLE}|Mdm)([A-Z][^\W\d_]+)[)\"”]"
_SEPARATOR = re.compile(r"\s*[|•·⋄◆\t(]\s*|\s+[-–—/]\s+|\s{3,}|\s(?=\S+@|\+?\d)|:\s")
_CLUE = re.compile(
    r"[\w.+-]{1,64}(?=@ ?[\w-]+(?:\.| dot |\W+dot))|(?:(?<=/in/)|(?<=github\.com/))[\w-]+"
)
_TRADES = (
    r"(?:game|web)?dev(?:eloper|s)?|cod(?:es?|er|ing)|designs?|studios?|arts?|photo(?:s|graphy)?"
    r"|tech|games|media|music|writes|works|labs?|soft|consulting|solutions|official|online|blog"
)
_PRODUCTS = re.compile(
    r"Ma?c[A-Z].*|.*(?:JS|DB|SQL|OS|CAD)|Ruby(?:Gems|Mine|OnRails)|Ray(?:Trac|Cast).*|3[dD]sMax"
    r"|(?:Page|Mark)(?:Rank|Maker|Speed|Down|Logic)|JPMorgan.*"
)
_MONTHS = ("April", "May", "June", "August", "Jan", "Mar")


@dataclass(frozen=True)
class Name:
    first: str
    last: str
    middle: tuple[str, ...] = ()
    confirmed: bool = True
    """By a label, an address or the file's name, and not just by its place at the top."""

    def __str__(self) -> str:
        return " ".join(filter(None, (self.first, *self.middle, self.last)))


def parse_name(text: str) -> Name | None:
    """`text` as a name, written "First Last" or "Last, First"."""
    text = re.sub(rf"^{TITLE} +", "", re.sub(_SUFFIX, "", text.strip(" #*_>")), flags=re.I)
    last, comma, given = text.partition(",")
    words = [word.strip('"“”()') for word in (f"{given} {last}" if comma else text).split()]
    if not words or not all(map(letters, words)):
        return None
    return Name(words[0], words[-1] if len(words) > 1 else "", tuple(words[1:-1]))


def find_name(text: str, file_name: str, catalog: PerturbationCatalog) -> Name | None:
    """The name under a label, or one that an address confirms, or the only one at the top.

    A wrong choice would leave the real name in the kit, so between two there is no guessing.
    """
    lines = [_unadorned(line) for line in text.splitlines()]
    lines = [line for line in lines if any(map(str.isalpha, line))]
    # A referee's email would confirm the referee's name. In columns, the candidate's may follow.
    own = list(takewhile(lambda line: heading(line, catalog) != "references", lines))
    if any(is_plausible(name, catalog) for line in own[:3] for name in _names_in(line)):
        lines = own
    # A college that is named after its town may have an address of that name.
    towns = (found[0].partition(",")[0] for found in location_pattern(catalog).finditer(text))
    colleges = {line for _, line in section_lines(text, ("education",), catalog)}
    named_for_towns = {_unadorned(line) for town in set(towns) for line in colleges if town in line}
    lines = [line for line in lines if line not in named_for_towns]
    head = "\n".join(lines[:_TOP_LINES])
    if (label := _LABEL.search(head)) and (name := parse_name(_SEPARATOR.split(label[1])[0])):
        return name
    parts = [found[1] for pattern in _PART_LABELS if (found := pattern.search(head))]
    if len(parts) == 2 and (name := parse_name(" ".join(parts))):
        return name
    clues = list(map(letters, _CLUE.findall(text)[:4]))
    # A name in large type is often set on two lines.
    joined = [" ".join(lines[:2])] if " " not in "".join(lines[:2]) else []
    for name in (name for line in (*lines, *joined) for name in _names_in(line)):
        first, last = letters(name.first), letters(name.last)
        spellings = {first + last, last + first, *([first[0] + last] if len(last) > 3 else [])}
        spelled = any(len(one) > 4 and one in clue for one in spellings for clue in clues)
        if spelled and is_plausible(Name(" ".join(name.middle), ""), catalog):
            return _fullest(name, lines[:_TOP_LINES], catalog)

    def plausible(within: Iterable[str]) -> list[Name]:
        placeless = (_without_place(line, catalog) for line in (*within, *joined))
        names = (name for line in placeless for name in _names_in(line))
        likely = [name for name in dict.fromkeys(names) if is_plausible(name, catalog)]
        likely = list({letters(str(name)): name for name in reversed(likely)}.values())[::-1]
        return [a for a in likely if not any(_words(a) < _words(b) for b in likely)]

    near = plausible(lines[:_TOP_LINES])
    for confirmed in (
        [name for name in near if any(_parts_in(name, clue) for clue in clues)],
        [name for name in near if _parts_in(name, letters(file_name)) == 2],
        [name for name in near if set(clues) & _initials(name)],
    ):
        if len(confirmed) == 1:
            return _fullest(confirmed[0], lines[:_TOP_LINES], catalog)
    if name := _spelled_by(lines[:_TOP_LINES], clues, catalog):
        return _fullest(name, lines[:_TOP_LINES], catalog)
    opening = list(takewhile(lambda line: not heading(line, catalog), lines))
    titles = [line for line in opening[:_TOP_LINES] if line.startswith("# ")]
    topmost = [name for name in plausible(opening[:1]) if is_only_a_given_name(name.first)]
    top = plausible(titles[:1]) or topmost or plausible(opening[:3])
    # With nothing else to go by, "Data Modeling" is a skill.
    if len(top) != 1 or is_plain_english(str(top[0])):
        return None
    return replace(top[0], confirmed=_parts_in(top[0], letters(file_name)) > 0)


def _fullest(name: Name, lines: list[str], catalog: PerturbationCatalog) -> Name:
    """`name`, or a longer form of it at the top, whose other parts would otherwise be left."""
    names = (one for line in lines for one in _names_in(line, _MOST_PARTS))
    longer = (one for one in names if _words(name) < _words(one))
    return next((one for one in longer if is_plausible(one, catalog)), name)


def _unadorned(line: str) -> str:
    """`line` without the markup, icons and wide spacing that a name at the top is often set in."""
    line = re.sub(
        r"</?[a-z]\w*(?: [^<>]*)?>|\]\([^()]*\)|[*\[\]{}]|['’]s (?i:r[eé]sum[eé]|cv)", "", line
    )
    line = "".join(" " if unicodedata.category(c) in ("So", "Co") else c for c in line).strip()
    line = line.replace("\ufe0f", "").strip()
    # A PDF gives an icon as its name.
    line = re.sub(r"(?i)^(?:linkedin|github|envelope|mobile|phone)(?:-\w+)* ", "", line)
    if re.fullmatch(r"(?:\w {1,3}){5,}\w", line):
        line = " ".join(word.replace(" ", "") for word in line.split("  "))
    return re.sub(
        r"(?i)^\W*(?:(?:hi|hello)\W+(?:I['’]m|I am)|my name is|title:|author:) ", "", line
    )


def _without_place(line: str, catalog: PerturbationCatalog) -> str:
    pieces = _SEPARATOR.split(line)
    bare = {piece: re.sub(r"^(?:With)?[Ii]n ", "", piece) for piece in pieces}
    places = [piece for piece in pieces if location_pattern(catalog).fullmatch(bare[piece])]
    return " | ".join(piece for piece in pieces if piece not in places) if places else line


def _spelled_by(lines: list[str], clues: list[str], catalog: PerturbationCatalog) -> Name | None:
    """A name that only an address shows to be one: in lowercase, of one word, or amid a line."""
    for line in lines:
        words = re.sub(r"\S*[@/]\S*", "|", line).strip("# ").split()
        # A part of it may be a word that rules out other names, such as "Page".
        shaped = 2 < len(words) < 5 and all(map(_is_name_word, words))
        if shaped and any(letters(line) in clue for clue in clues):
            return parse_name(" ".join(words))
        for first, last in pairwise(word.strip(".,") for word in words):
            if first.isalpha() and last.isalpha() and min(len(first), len(last)) > 1:
                whole, alone = letters(first + last), len(words) == 2 and line is lines[0]
                if any(whole in clue or (alone and clue == letters(first)) for clue in clues):
                    # A word beside it may be more of the name, so the user is told to check.
                    beside = rf"[A-Z]\w* {first} {last}|{first} {last} [^\W\d]+(?: |$)"
                    return Name(first, last, confirmed=not re.search(beside, line))
    only = Name(lines[0].strip("# "), "") if lines else Name("", "")
    named = only.first.isalpha() and any(_parts_in(only, clue) for clue in clues)
    return only if named and is_plausible(only, catalog) else None


def _parts_in(name: Name, clue: str) -> int:
    return min(2, sum(len(part) > 2 and part in clue for part in map(letters, str(name).split())))


def _words(name: Name) -> set[str]:
    return set(str(name).lower().split())


def _initials(name: Name) -> set[str]:
    every = "".join(letters(word)[0] for word in str(name).split())
    return {every, every[0] + every[-1]}


def is_plausible(name: Name, catalog: PerturbationCatalog) -> bool:
    """Whether `name` has none of the words that rule out a name, such as a heading's."""
    spaced = f" {str(name).lower()} "
    known = (*catalog.words["not_names"], *catalog.words["job_titles"], *catalog.words["headings"])
    return not any(f" {word} " in spaced for word in known)


def _names_in(line: str, most: int = 5) -> Iterator[Name]:
    line = re.sub(r"(?i)^\W*(r[eé]sum[eé]|cv|curriculum vitae)( of| for)?\b\W*", "", line)
    for piece in _SEPARATOR.split(re.sub(r"\((\w+)\)(?= [A-Z])", r"\1", line)):
        if re.search(r", [A-Z]{2}$", piece) and not re.search(_SUFFIX, piece):
            continue
        piece = re.sub(r"(?i) (?:r[eé]sum[eé]|cv|curriculum vitae)$", "", piece)
        before, _, after = piece.partition(",")
        # One word after the comma may be a given name, as in "Lim Mei Ling, Dana".
        for text in dict.fromkeys((piece, before) if len(after.split()) == 1 else (before, piece)):
            name = parse_name(text)
            words = str(name).split() if name else []
            size = sum(word.lower() not in _LINKS for word in words)
            if name and len(words) > 1 and size <= most and all(map(_is_name_word, words)):
                yield name


def _is_name_word(word: str) -> bool:
    shaped = re.fullmatch(
        r"[^\W\d_]+(?:[-'’][^\W\d_]+)*|(?:[^\W\d_]\.)+[^\W\d_]*|(?i:md|mohd)\.", word
    )
    return bool(shaped) and (not word[0].islower() or word in _LINKS or "-" in word[:3])


def mentions(field: str, text: str, name: Name, catalog: PerturbationCatalog) -> Iterator[Edit]:
    """Each mention of `name`, the fullest forms first. Later ones may overlap earlier ones."""
    # A form's field for one part of the name holds that part alone, however many words it has.
    fields = [
        Edit(field, *found.span(1), "", "name", form.upper() if found[1].isupper() else form)
        for pattern, form in zip(_PART_LABELS, ("{first}", "{last}"), strict=True)
        for found in pattern.finditer(text)
        if _words(name).intersection(found[1].lower().split()) and ":" not in found[1]
    ]
    yield from fields
    for mention in (*_in_words(field, text, name, catalog), *_in_handles(field, text, name)):
        if not any(map(mention.overlaps, fields)):
            yield mention


def _in_handles(field: str, text: str, name: Name) -> Iterator[Edit]:
    """A part of `name` within a handle or a trading name: "JaneGameDev", "JDoe" or "doedesigns"."""
    parts = [(name.first, "first"), *((w, "last") for w in (*name.last.split("-"), *name.middle))]
    for word, key in parts:
        if len(part := letters(word)) < 3 or part in PARTICLES:
            continue
        # A file's name may spell the rest of it otherwise.
        slug = rf"(?<![\w.-])(?:[^\W_]+[-_.])*{part}(?![a-z])(?:[-_][^\W_]+)*"
        for joined in () if is_ordinary(part) or len(part) < 4 else re.finditer(slug, text):
            if joined[0] != part:
                yield Edit(field, *joined.span(), "", "name", "{handle}")
        hump = rf"{part.title()}(?![a-z])"
        plain = rf"(?i:(?:the|its|iam|real|dev)?{part}(?:{_TRADES})\d*|(?:its|iam|dev){part}\d*)"
        for token in re.finditer(r"[^\W_]+", text):
            if token[0].lower() == part or _PRODUCTS.fullmatch(token[0]):
                continue
            # "Jan2020" is a date.
            if part.title() in _MONTHS and token[0][len(part) :].isdigit():
                continue
            if (
                part in token[0].lower()
                and _parts_in(name, token[0].lower()) > 1
                and re.search(hump, token[0])
            ):
                yield Edit(field, *token.span(), "", "name", "{handle}")
            elif found := re.search(hump, token[0]):
                start = token.start() + found.start()
                yield Edit(field, start, start + len(part), "", "name", f"{{{key}}}")
            elif len(part) > 3 and re.fullmatch(rf"{plain}|{part}\d+", token[0]):
                yield Edit(field, *token.span(), "", "name", "{handle}")


def _in_words(field: str, text: str, name: Name, catalog: PerturbationCatalog) -> Iterator[Edit]:
    first, last = _spellings(name.first), _spellings(name.last)
    nicknames = _nicknames(text, name, catalog)
    aside = rf"(?: +[(\"“](?:{'|'.join(map(re.escape, nicknames))})[)\"”])?" if nicknames else ""
    words = str(name).split()
    part = "|".join(_spellings(word) for word in sorted(words, key=len, reverse=True))
    part = rf"(?i:{part})(?![^\W_])"
    between = r"(?:\.? +|\.)(?:[A-Z](?:\. ?| )|[(\"“]\w+[)\"”] ){0,2}"
    # Its parts in any order are one name, so that none is replaced twice over.
    more, most = rf"(?:{between}{part})", min(len(words), _MOST_PARTS)
    run = rf"{part}{more}{{0,{most - 1}}}"
    initial = re.escape(name.first[0].upper())
    spaced_out = "(?i:" + r"\s{1,3}".join(map(re.escape, "".join(words))) + ")"
    whole = {
        rf"{run}, +{run}(?: [A-Z]\.)?{aside}": "{last}, {first}",
        rf"{part}{more}{{1,{most}}}{_GENERATION}{aside}": "{first} {last}",
        rf"(?i:{first}\s+{last})": "{first} {last}",
        spaced_out: "{first} {last}",
        rf"{initial}\.?(?: ?[A-Z]\.)? {last}": "{initial}. {last}",
        rf"{last},? {initial}\.(?: ?[A-Z]\.)?": "{last}, {initial}.",
        rf"{last} {initial}[A-Z]?(?=[,.;])": "{last} {initial}",
        rf"{first} {re.escape(name.last[:1].upper())}\.(?! ?[A-Z])": "{first} {last}",
    }
    full = {letters(word) for word in words if len(letters(word)) > 1} - set(PARTICLES)
    for pattern, form in whole.items() if name.last else ():
        for found in _find_whole_words(pattern, text):
            said = [letters(word) for word in re.split(r"[\s,.]+", found[0]) if letters(word)]
            # Neither "de la" nor "Lee, Lee" is the name.
            if pattern == spaced_out or (full.intersection(said) and len(set(said)) > 1):
                yield _mention(field, found, form)
    if name.last:
        # A PDF may lose the spaces of the name at the top.
        unspaced = "".join(map(_spellings, words))
        for found in re.finditer(rf"(?m)^[# ]*({unspaced})$", text):
            yield Edit(field, *found.span(1), "", "name", "{first} {last}")
        given, family = map(re.escape, map(letters, (name.first, name.last)))
        middle = "".join(f"(?:{re.escape(letters(word))}[._-]?)?" for word in name.middle)
        handle = rf"(?i:{given}[._-]?{middle}{family}|{family}[._-]?{given}|@{given[0]}{family})\d*"
        for found in _find_whole_words(handle, text):
            if len(found[0]) > 4:
                yield Edit(field, *found.span(), "", "name", "{handle}")
    alone = [(name.last, "{last}"), *((word, "{first}") for word in (name.first, *nicknames))]
    alone += [(word, "{last}") for word in (*name.middle, *name.last.split("-"))]
    for word, form in alone:
        if len(letters(word)) > 1 and word.lower() not in PARTICLES:
            for found in _find_whole_words(_spellings(word), text):
                if not _means_something_else(found, catalog):
                    yield _mention(field, found, form)


def _nicknames(text: str, name: Name, catalog: PerturbationCatalog) -> list[str]:
    """A word in brackets or quotation marks within the name, or after it: Wei Chen (Winnie)."""
    first, last = _spellings(name.first), _spellings(name.last)
    inside = re.findall(rf"{first} +{_NICKNAME}(?= )", text)
    after = re.findall(rf"(?:{first} +{last}|{last}, +{first}) +{_NICKNAME}", text)
    # After the name, "(CPA)" and "(Accountant)" are none.
    likely = (w for w in after if not w.isupper() and is_plausible(Name(w, ""), catalog))
    return list(dict.fromkeys((*inside, *likely)))


def _spellings(word: str) -> str:
    """A regular expression for `word` in its usual capitalizations, with or without accents."""
    plain = word.title() if word.isupper() or word.islower() else word
    forms = {plain, word.upper(), *([] if word.islower() and word not in PARTICLES else [word])}
    forms |= {re.sub(r"^(Ma?c)(.)", lambda found: found[1] + found[2].upper(), plain)}
    forms |= set(map(unaccented, forms))
    escaped = (re.sub("['’]", "['’]", re.escape(form)) for form in sorted(forms))
    return f"(?:{'|'.join(escaped)})"


def _find_whole_words(pattern: str, text: str) -> Iterator[re.Match[str]]:
    return re.finditer(rf"(?<![^\W_])(?:{pattern})(?![^\W_])", text)


def _mention(field: str, found: re.Match[str], form: str) -> Edit:
    return Edit(field, *found.span(), "", "name", form.upper() if found[0].isupper() else form)


def _means_something_else(found: re.Match[str], catalog: PerturbationCatalog) -> bool:
    """May Baker and Lin He are not meant by "May 2020", "Baker College" or "He led"."""
    before, after = found.string[: found.start()], found.string[found.end() :]
    following = re.match(r" (\w+)", after)
    return bool(
        (found[0].title() in _MONTHS and re.match(r"\.?,? \d", after))
        or (following and following[1] in catalog.words["institutions"])
        or re.search(r"\b(?:St\.|Saint|San|Fort|New) $", before[-8:])
        or before.endswith(("University of ", "College of "))
        or re.match(r"-[A-Z][a-z]+ [A-Z]", after)
        or (found[0] in ("He", "Her") and not re.search(rf"{TITLE} $", before[-8:]))
    )
