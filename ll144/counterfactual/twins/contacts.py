"""Finds contact details in a résumé, and makes up their replacements.

The domains are reserved for examples, and numbers from 555-0100 to 555-0199 for fiction.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from ll144.counterfactual.twins.candidate import Name
from ll144.counterfactual.twins.catalog import PerturbationCatalog
from ll144.counterfactual.twins.sections import header_lines, section_at
from ll144.counterfactual.twins.spans import Edit, line_start
from ll144.lexicon import is_ordinary, letters

_DOT = r"(?:\.| ?[\[({]dot[\])}] ?| dot | DOT )"
EMAIL = re.compile(
    rf"[\w.%+'-]{{1,64}}(?:{_DOT}\w+)?(?:@ ?| @ ?(?=[a-z\d]+\.)| ?[\[({{](?i:at)[\])}}] ?"
    rf"| (?:at|AT) (?=[\w-]+ (?:dot|DOT) |gmail))(?:[\w-]+{_DOT})+[A-Za-z]{{2,}}(?![^\W_])"
    r"|[\w.%+-]{1,64}@[\w-]+\.\n(?:com|org|net|edu)\b"
)

_PHONE = re.compile(
    r"""(?x)(?<![\w$])(?<!\b\d\.)(?:
      (?:\(\+\d{1,3}\)|\+[ ]?\d{1,3})(?:[ .–-]{0,3}?\(?\d{1,5}\)?){2,5}\d
    | (?:1[ .-]?)?(?:\(\d{3}\)[ .-]?|\d{3}[ ]?[./–-]?[ ]?)\d{3}[ ]?[./–-]?[ ]?\d{4}
    | \(?0\d{1,4}\)?[ -]?\d{3,4}[ -]?\d{3,4} | [6-9]\d{4}[ -]\d{5} | 0\d(?:[ .]\d\d){4}
    )(?:[ ]?(?:x|ext\.?)[ ]?\d{1,5})?(?!\w)"""
)
_LABELED_PHONE = re.compile(
    r"(?i)\b(?:(?:tele)?phone|tel|ph|mob(?:ile)?|cell|fax|whatsapp|contact)(?: no| number)?"
    r"[*_.: \t-]*(\(?\+?\d[\d ().-]{0,12}(?:[*x#•]{2,}[ .-]?)+(?:[\d-]*\d)?(?<![ .-])(?<!\d\*\*)"
    r"|\(?\+?\d[\d ().-]{5,}\d)"
)
_HEADER_NUMBER = re.compile(
    r"(?<![\w$./-])(?!(?:19|20)\d\d\b)(?:\(?\d(?:[ ().-]{0,2}\d){7,14}(?!\w)|\d{3}-\d{3}-$"
    r"|\d{3}(?:[ .-][xX*]{3,4}){2})"
)
_LINK = re.compile(
    r"""(?x)(?<![\w@.-])(?:(?<=\]\()(?!mailto:|tel:|\#)(?:[^()\n]|\([^()\n]*\))+(?=\))
    | (?i:https?://|www\.)(?:\([^\s()]*\)|[^\s<>|)\]"])+
    | (?:[\w-]+\.){1,4}(?:(?:com|org|net|io|dev|me|co|edu|info|page|site|app|xyz|tech|blog|ai|in|ca
      |uk|de|us|pub|now\.sh)\b(?:/[^\s<>|)\]"]*)? | (?!js/|py/)[a-z]{2,6}/[^\s<>|)\]"]+)
    )(?<![.,;:*])"""
)
_SITES = (
    "linkedin|github|gitlab|bitbucket|twitter|behance|dribbble|instagram|facebook|skype|telegram"
    "|wechat|discord|kaggle|leetcode|hackerrank|codeforces|codechef|stack ?overflow|medium|youtube"
)
_USER = r"@?([\w-]+(?:[.#][\w-]+)*)"
_HANDLE = re.compile(
    rf"(?im)\b(?:{_SITES}|handle|user ?name)"
    r"(?: (?:id|profile|handle|account|user(?: ?(?:name|id))?))?"
    rf"[*_ ]*:[*_ \t\[]*(?:/?in/|/)?{_USER}"
    r"(?=/?(?: *$| [|•·(]|\]|\t|  | \w+:))"
    # A PDF gives an icon as its name.
    rf"|(?<!\S)/(?:{_SITES})[\w-]* (?:/?in/)?{_USER}"
    rf"|(?<![\w/.-])/?in/{_USER}(?<=[\w-]{{5}})"
)
_HEADER_HANDLE = re.compile(
    rf"(?i:\b(?:{_SITES}))(?:/| +(?:[-–] )?)(?=[a-z\d@]|[\w-]+\d){_USER}(?![\w-]| [a-z]+ )"
)
_ACCOUNT = re.compile(r"\.com/(?:in/|@)?([\w-]+)|([\w-]+)\.github\.io")
_ANY_DOMAIN = re.compile(r"(?<![^\s\[(])[a-z\d-]{4,}\.(?!js|py|sh)[a-z]{2}(?= *(?:[|•·\])]|$))")
_MENTION = re.compile(r"(?<![\w.])@[A-Za-z\d_]\w+")


def contact_edits(
    field: str, text: str, name: Name | None, catalog: PerturbationCatalog
) -> Iterator[Edit]:
    """Edits for emails, links and handles. Each is replaced whole, even if it holds a name."""
    parts = [part for part in map(letters, str(name or "").split()) if len(part) > 2]
    header = dict(header_lines(text, catalog))
    emails = list(EMAIL.finditer(text))
    handles: list[str] = []
    accounts: list[str] = []
    for found in emails:
        own = found[0] == emails[0][0] or any(part in letters(found[0]) for part in parts)
        yield Edit(field, *found.span(), "", "email", "{email}" if own else "referee@example.com")
        handles.append(found[0].partition("@")[0])
    for found in _LINK.finditer(text):
        named = any(part in letters(found[0]) for part in parts)
        at_the_top = line_start(text, found.start()) in header
        if site := re.search(rf"(?i){_SITES}", found[0]):
            form = f"{site[0].lower()}.example.com/{{handle}}"
            yield Edit(field, *found.span(), "", "link", form)
            handles += (names := list(map("".join, _ACCOUNT.findall(found[0]))))
            accounts += names if at_the_top else ()
        elif re.match(r" ?:", text[found.end() :]) and not named and "/" not in found[0]:
            continue  # The site's name is the label of a link.
        elif re.match(r"(?i)(?:asp|vb|ado)\.net|socket\.io|[bm]\.(?:tech|com)\b", found[0]):
            continue
        elif named or at_the_top or _is_a_link(found, catalog):
            form = "example.com/{handle}" if named or at_the_top else "example.com/page"
            yield Edit(field, *found.span(), "", "link", form)
    labeled = list(_HANDLE.finditer(text))
    for start, line in header.items():
        labeled += _HEADER_HANDLE.finditer(text, start, start + len(line))
    for found in labeled:
        group = found.lastindex or 0
        word = found[group].isalpha() and is_ordinary(found[group])
        plain = found.re is _HEADER_HANDLE and (word or text.startswith(":", found.end(group)))
        if not plain and not re.fullmatch(
            rf"(?i){_SITES}|https?|link|profile|actions", found[group]
        ):
            yield Edit(field, *found.span(group), "", "link", "{handle}")
            handles.append(found[group])
    for start, line in header.items():
        for found in re.finditer(r"\b[a-z\d]+(?:[-_.][a-z\d]+)+\b", line):
            if set(parts).intersection(re.findall("[a-z]+", found[0])):
                yield Edit(
                    field, start + found.start(), start + found.end(), "", "link", "{handle}"
                )
    for start, line in header.items():
        for found in _ANY_DOMAIN.finditer(text, start, start + len(line)):
            yield Edit(field, *found.span(), "", "link", "example.com/{handle}")
    for found in _MENTION.finditer(text):
        # Further down, "Engineer @Acme" names an employer.
        if found[0].islower() or line_start(text, found.start()) in header:
            yield Edit(field, *found.span(), "", "link", "@{handle}")
    for handle in dict.fromkeys(handles):
        # One that could be an ordinary word, such as "contact", goes only where it is labeled.
        personal = re.search(r"\d", handle) or any(part in letters(handle) for part in parts)
        is_name = handle.istitle() and letters(handle) in parts
        if (personal or handle in accounts) and not is_name and len(handle) > 3 and letters(handle):
            pattern = re.escape(handle)
            pattern = f"(?i:{pattern})" if personal and letters(handle) not in parts else pattern
            for found in re.finditer(rf"(?<![^\W_]){pattern}(?![^\W_])", text):
                # At the very top, "JaneDoe" is the name without its space.
                if found.start() or re.findall("[A-Z][a-z]+", found[0]) != str(name).split():
                    yield Edit(field, *found.span(), "", "link", "{handle}")


def _is_a_link(found: re.Match[str], catalog: PerturbationCatalog) -> bool:
    """A bare domain may be an employer or a product: "Amazon.com", or "the fast.ai course"."""
    if re.search(r"/|\.(?:me|app)$", found[0]):
        return True
    client = re.search(r"\b(?:for|of) [*_\[]*$", found.string[: found.start()])
    in_a_sentence = re.match(r" [a-z]", found.string[found.end() :])
    line = found.string[line_start(found.string, found.start()) :].partition("\n")[0]
    at_work = section_at(found.string, found.start(), catalog) == "experience"
    employer = at_work and re.match(rf"[#*_ ]+{re.escape(found[0])}", line)
    return not (client or employer) and (
        found[0].startswith("www.") or (found[0].islower() and not in_a_sentence)
    )


def phone_edits(field: str, text: str, catalog: PerturbationCatalog) -> Iterator[Edit]:
    matches = [*_PHONE.finditer(text), *_LABELED_PHONE.finditer(text)]
    for start, line in header_lines(text, catalog) if "\n" in text else ():
        numbers = _HEADER_NUMBER.finditer(text, start, start + len(line))
        matches += (found for found in numbers if not re.fullmatch(r"\d{5}-\d{4}", found[0]))
    # Of two readings of one number, the shorter would leave some of its digits.
    for found in sorted(matches, key=lambda one: -sum(map(str.isdigit, one[0]))):
        yield Edit(field, *found.span(found.lastindex or 0), "", "phone", "{phone}")


def with_distinct_phones(text: str, edits: Sequence[Edit]) -> Iterator[Edit]:
    """`edits`, in which a second number, perhaps someone else's, does not repeat the first."""
    phones = sorted((edit for edit in edits if edit.kind == "phone"), key=lambda edit: edit.start)
    digits = {edit: re.sub(r"\D", "", text[edit.start : edit.end])[-7:] for edit in phones}
    numbers = list(dict.fromkeys(digits.values()))
    for edit in edits:
        other = numbers.index(digits[edit]) if edit in digits else 0
        yield replace(edit, after=f"(332) 555-01{-other % 100:02}") if other else edit
