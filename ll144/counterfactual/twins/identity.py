"""Keeps a twin from contradicting itself: each other cue follows its identity or is made neutral.

What the candidate states (a sex line, a title, pronouns) follows. What the candidate did (a women's
team, a sorority) is made neutral in both twins, so that it is not part of what they differ in.
"""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache

from ll144.counterfactual.kit import NEUTRAL
from ll144.counterfactual.twins.catalog import Perturbation, PerturbationCatalog
from ll144.counterfactual.twins.originals import Original
from ll144.counterfactual.twins.pronouns import neutral_pronoun_edits
from ll144.counterfactual.twins.spans import Edit, cased_like, without_overlaps
from ll144.counterfactual.twins.terms import replacements, term_key, term_spans

_SEX_WORDS = ({"male": "male", "female": "female"}, {"male": "man", "female": "woman"})
_SINGLE_SEX = r"(?:(?:wo)?men[’']?s|(?:girls|boys|ladies)[’']?|(?:fe)?male)"
_GROUPS = (
    "team|club|choir|chorus|glee|league|varsity|society|association|network|council|crew|college"
    "|university|school|soccer|basketball|volleyball|tennis|lacrosse|rugby|hockey|golf|track|rowing"
    "|swim(?:ming)?|cross.country|football|cricket|ultimate|gymnastics|fencing|polo|badminton"
)
_NEUTRAL_WORDING = (
    (
        rf"(?i)\b{_SINGLE_SEX} (?=(?:(?!health|and |in |for |at )[\w&-]+ ){{0,2}}(?:{_GROUPS})\b)",
        "",
    ),
    (r"(?:(?<=College)|(?<=University)|(?<=School)) for (?:Women|Men|Girls|Boys)\b", ""),
    (r"\b(?:Women|Girls)(?= (?:[Ii]n [A-Z]|Who |Techmakers))", "Leaders"),
    (r"(?:(?<=Network )|(?<=Association ))[Oo]f Women\b", "of Professionals"),
    (r"\b(?:Eagle|Girl|Boy) Scout\b", "Senior Scout"),
    (r"\b(?:Boy|Girl) (?=Scouts\b|Guides\b)|(?<=Prefect) (?:Boy|Girl)\b", ""),
    (r"(?<=\b[Mm]y )(?:\w+ )?(?:wife|husband)\b", "spouse"),
    ("[👩👨]", "🧑"),
    (r"(?<=\b[Hh]ead )(?:[Bb]oy|[Gg]irl)\b", "Prefect"),
)


def stated(original: Original, attribute: str, value: str) -> Iterator[Edit]:
    """Edits that fill in each line on which the résumé stated `attribute`."""
    for mark in original.marked(f"stated_{attribute}"):
        label, _, given = mark.form.rpartition(" ")
        after = _spelled_like(given, value) if given else value
        yield replace(mark, after=f"{label} {after}".lstrip(), kind="stated")


def _spelled_like(given: str, sex: str) -> str:
    """`sex` in the résumé's own way of writing it: "F", "FEMALE" or "Woman"."""
    if sex.lower() not in _SEX_WORDS[0]:
        return sex
    words = next((w for w in _SEX_WORDS if given.lower() in w.values()), _SEX_WORDS[0])
    return cased_like(given, words[sex.lower()][: 1 if len(given) == 1 else None])


@lru_cache(maxsize=8)
def neutral_edits(
    original: Original, attribute: str, catalog: PerturbationCatalog
) -> tuple[Edit, ...]:
    """Edits that take each sign of "sex" or "race" out of the résumé."""
    edits: list[Edit] = []
    for perturbation in catalog.perturbations.values():
        edits += _neutral_terms(original, perturbation, attribute, catalog)
    if attribute == "sex":
        edits += neutral_pronoun_edits(
            original.texts, original.marks, original.person.first, catalog
        )
        for field, text in original.texts.items():
            for pattern, after in _NEUTRAL_WORDING:
                spans = (Edit(field, *f.span(), after, NEUTRAL) for f in re.finditer(pattern, text))
                edits += (span for span in spans if not any(map(span.overlaps, original.marks)))
    return tuple(replace(edit, kind=NEUTRAL) for edit in without_overlaps(edits))


def _neutral_terms(
    original: Original, perturbation: Perturbation, attribute: str, catalog: PerturbationCatalog
) -> Iterator[Edit]:
    """Edits that replace the perturbation's terms for a group with ones that signal none."""
    groups = perturbation.groups
    signaling = {key: side for key, side in groups.items() if getattr(side, attribute)}
    if not signaling or perturbation.diffuse:
        return
    neutral: dict[str, str] = {}
    for key, side in signaling.items():
        if side.baseline and side.baseline not in signaling:
            if perturbation.kind == "rotate":
                neutral |= dict.fromkeys(side.terms, groups[side.baseline].terms[-1])
            for row in reversed(perturbation.sets):
                if key in row and side.baseline in row:
                    neutral[row[key]] = row[side.baseline]
    neutral |= perturbation.neutral
    sought, patterns = list(neutral), []
    if anything := neutral.pop("*", ""):
        sought = [*(term for side in groups.values() for term in side.terms), *perturbation.also]
        patterns = perturbation.patterns
    by_key = {term_key(term): other for term, other in neutral.items()}
    for span in term_spans(original, sought, patterns) if sought else ():
        term = by_key.get(term_key(span.after), anything)
        yield from replacements(original, span, term, perturbation, catalog)
