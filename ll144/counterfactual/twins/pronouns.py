"""Swaps pronouns and titles by their grammatical role, since "her" may become "him" or "his"."""

import re
from collections.abc import Iterator, Sequence

from ll144.counterfactual.twins.catalog import PerturbationCatalog
from ll144.counterfactual.twins.masked_model import Chooser
from ll144.counterfactual.twins.spans import Edit, Texts, cased_like

_FORMS = {
    "subject": ("he", "she"),
    "object": ("him", "her"),
    "determiner": ("his", "her"),
    "possessive": ("his", "hers"),
    "reflexive": ("himself", "herself"),
}
ROLES = {
    "he": "subject",
    "she": "subject",
    "him": "object",
    "his": "determiner",
    "hers": "possessive",
    "himself": "reflexive",
    "herself": "reflexive",
}
"""The part that each word plays, unless the next word says otherwise. "Her" has no usual one."""

_ANY = "he|she|him|her|his|hers|himself|herself"
_PRONOUN = re.compile(
    rf"""(?xi)(?<![\w/-])(?:
      (?P<declared>(?:he|she|they)[ ]?/[ ]?(?:him|her|them)(?P<third>[ ]?/[ ]?(?:his|hers|theirs))?)
    | (?P<either>(?:{_ANY})(?:[ ]or[ ]|/)(?:{_ANY}))
    | (?P<word>(?a:{_ANY}))
    )(?![\w-])"""
)
_TITLES = r"((?:Mr|Mrs|Ms|Miss|Mx|Mdm|Smt|Shri|MR|MRS|MISS)\b\.?)"
_TITLE_BEFORE, _TITLE_AFTER = re.compile(rf"\b{_TITLES} ?$"), re.compile(rf" \({_TITLES}\)")
_NEUTRAL = {
    "object": "them",
    "determiner": "their",
    "possessive": "theirs",
    "reflexive": "themself",
}
_STATEMENT = r"(?:pronouns\W{1,4})?\(?\b(?:he|she) ?/ ?(?:him|her)(?: ?/ ?(?:his|hers))?\b\)?"
_DECLARATION = re.compile(rf"(?im)^[^\w\n]*{_STATEMENT}\n|(?: ?[|•·,])? ?{_STATEMENT}")
_VERB = re.compile(r" (?:(?:has|had|also|then|later) )*(?!by |to |with |for |of )\w+ $")
_OWN_SUBJECT = re.compile(r"(?:\b[Ss]he|(?:^|\n)\s*[-•*])\Z")
_NEXT = re.compile(r"(?:[ \t]+|\n(?=[a-z]))[\"“'‘$#*_]*([\w-]+)")


def pronoun(role: str, sex: str) -> str:
    return _FORMS[role][sex == "female"]


def pronoun_edits(
    texts: Texts,
    marks: Sequence[Edit],
    sex: str,
    catalog: PerturbationCatalog,
    choose: Chooser | None,
) -> Iterator[Edit]:
    """Every pronoun, and each title before the candidate's name, as those of `sex`."""
    title = "Ms." if sex == "female" else "Mr."
    for mark in marks:
        if mark.kind in ("pronoun", "title"):
            after = title if mark.kind == "title" else pronoun(mark.form, sex)
            yield Edit(mark.field, mark.start, mark.end, cased_like(mark.after, after), mark.kind)
        elif mark.kind == "name" and (found := _title_of(texts[mark.field], mark)):
            after = title if found[1].endswith(".") or found[0][0] != " " else title[:-1]
            yield Edit(mark.field, *found.span(1), cased_like(found[1], after), "title")
    for field, text in texts.items():
        named = {mark.end for mark in marks if (mark.field, mark.kind) == (field, "name")}
        for found in _PRONOUN.finditer(text):
            # In capitals it is an abbreviation, such as HIS for a hospital information system.
            if found["either"] or (found["word"] and found[0].isupper()):
                continue
            if found["declared"]:
                roles = ("subject", "object", "possessive")[: 3 if found["third"] else 2]
                words = zip(found[0].split("/"), roles, strict=True)
                after = "/".join(cased_like(w.strip(), pronoun(role, sex)) for w, role in words)
            else:
                role = _role(found, named, catalog, choose)
                after = cased_like(found[0], pronoun(role, sex))
            yield Edit(field, *found.span(), after, "pronoun")


def neutral_pronoun_edits(
    texts: Texts, marks: Sequence[Edit], first_name: str, catalog: PerturbationCatalog
) -> Iterator[Edit]:
    """Edits that take out titles and stated pronouns, and make the other pronouns neutral."""
    for mark in marks:
        if mark.kind == "name" and (found := _title_of(texts[mark.field], mark)):
            yield Edit(mark.field, *found.span(), "", "title")
    for field, text in texts.items():
        named = {mark.end for mark in marks if (mark.field, mark.kind) == (field, "name")}
        for found in _DECLARATION.finditer(text):
            yield Edit(field, *found.span(), "", "pronoun")
        for found in _PRONOUN.finditer(text):
            if found["word"] and not found[0].isupper():
                # "They" would need another verb, and the name does not.
                after = _NEUTRAL.get(_role(found, named, catalog, None), first_name)
                yield Edit(field, *found.span(), cased_like(found[0], after), "pronoun")


def states_pronouns(texts: Texts) -> bool:
    return any(found["declared"] for text in texts.values() for found in _PRONOUN.finditer(text))


def _title_of(text: str, name: Edit) -> re.Match[str] | None:
    before = _TITLE_BEFORE.search(text, max(0, name.start - 7), name.start)
    return before or _TITLE_AFTER.match(text, name.end)


def _role(
    found: re.Match[str], named: set[int], catalog: PerturbationCatalog, choose: Chooser | None
) -> str:
    """The pronoun's grammatical role. `named` holds the offsets where the candidate's name ends."""
    word, text = found[0].lower(), found.string
    if word not in ("his", "her"):
        return ROLES[word]
    alone = "possessive" if word == "his" else "object"
    following = _NEXT.match(text, found.end())
    if word == "his" and re.match(r" and \w+ (?:\w+ )?\w+['’]s\b", text[found.end() :]):
        return "determiner"
    if not _starts_noun_phrase(following, catalog):
        return alone
    if word == "his" or following is None or following[1] == "own":
        return "determiner"
    # In "she gave her first talk" the object would be "herself".
    verb = _VERB.search(text, max(0, found.start() - 40), found.start())
    if verb and (verb.start() in named or _OWN_SUBJECT.search(text, 0, verb.start())):
        return "determiner"
    if choose is not None:
        options = [cased_like(found[0], option) for option in ("his", "him")]
        return ("determiner", alone)[choose(text[: found.start()], options, text[found.end() :])]
    previous = "".join(re.findall(r"(\w+)\s+$", text[: found.start()][-30:])).lower()
    if previous in catalog.words["before_object"] or (
        previous in catalog.words["before_verb"] and following[1].lower() in catalog.words["verbs"]
    ):
        return alone
    return "determiner"


def _starts_noun_phrase(following: re.Match[str] | None, catalog: PerturbationCatalog) -> bool:
    """Whether a noun phrase can start here: "her highly rated team", but not "her directly"."""
    # "IT" and "A" in "her IT team" and "her A grade" are not the small words.
    if following is None or following[1] in catalog.words["not_nouns"] or following[1] == "I":
        return False
    word = following[1]
    if word.islower() and word.endswith("ly") and word not in catalog.words["ly_nouns"]:
        return _starts_noun_phrase(_NEXT.match(following.string, following.end()), catalog)
    return True
