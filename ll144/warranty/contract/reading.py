"""From a contract's files to the passages on each point of the review, and the proposed terms."""

import hashlib
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from textwrap import shorten

from ll144.config.warranty import Presence
from ll144.results.contract import (
    ContractFile,
    ContractReading,
    Passage,
    Place,
    PointReading,
    ProposedTerm,
    ProposedValue,
    Reading,
    ReadingCaution,
    Stance,
)
from ll144.warranty.contract.amendments import Amendment, amending_provisions, amendments
from ll144.warranty.contract.clause import read_clause
from ll144.warranty.contract.document import ContractText
from ll144.warranty.contract.files import contract_text, too_much
from ll144.warranty.contract.parties import roles
from ll144.warranty.contract.points import BIAS, POINTS, TOPICS, is_about_bias, stance_on
from ll144.warranty.contract.proposals import Source, propose, serves
from ll144.warranty.contract.provisions import (
    OMISSION,
    PART,
    Provision,
    definitions_used,
    provisions,
    refers_to,
)
from ll144.warranty.contract.sentences import has
from ll144.warranty.contract.weakening import KINDS, weakenings

_ORDER: tuple[Stance, ...] = ("provides", "denies", "defines", "limits", "reversed", "narrower")
_LONGEST_QUOTE = 900
"""Of a longer paragraph, only the sentences that matter are quoted."""
_MOST_NEAR = 3
_MOST_CHARACTERS = 5_000_000
_MOST_OF_A_KIND = 500

Found = dict[Provision, tuple[Stance, list[str]]]
"""For one point: each provision, what it does, and the sentences that do it."""


def read_contract(files: Mapping[str, bytes]) -> ContractReading:
    """Reads `files`, by their names, as one contract: an agreement and its addenda."""
    texts = [contract_text(name, content) for name, content in files.items()]
    every = [provision for text in texts for provision in _provisions_within_limit(text)]
    found = _by_point(every)
    # Each of these is compared with every other passage.
    promises = [one for one, (stance, _) in found["warranty"].items() if stance == "provides"]
    for kind, alike in (
        ("promise fairness", promises),
        ("amend others", amending_provisions(every)),
    ):
        if len(alike) > _MOST_OF_A_KIND:
            raise too_much(alike[-1].place.file, f"{_MOST_OF_A_KIND} passages that {kind}")
    changes = amendments(every)
    clauses = sorted(_warranty_clauses(found["warranty"]), key=lambda one: one.place in changes)
    terms, unsettable, beside = propose(clauses, every)
    _add_limits(found, clauses, every)
    for provision, words in beside:
        stance, known = found["warranty"].get(provision, ("defines", []))
        own = [one for one in provision.sentences if one in words and read_clause(one)]
        found["warranty"][provision] = (
            ("defines" if stance == "narrower" else stance),
            [*known, *own],
        )
    cautions = [*(one for text in texts for one in text.cautions), *_missing_parts(every)]
    if clauses and not any(term.key == "floor" for term in terms):
        cautions.append(ReadingCaution(kind="no_floor", file=clauses[0].place.file))
    points = tuple(_amended_point(_point(item, own), changes) for item, own in found.items())
    terms = [_amended_term(t, clauses, changes) for t in (*_quotation(clauses, beside), *terms)]
    cautions += _unquoted(files, points, changes)
    return ContractReading(
        files=tuple(
            ContractFile(
                name=text.name,
                sha256=hashlib.sha256(files[text.name]).hexdigest(),
                words=sum(len(one.text.split()) for one in text.paragraphs),
                pages=text.pages,
            )
            for text in texts
        ),
        cautions=tuple(dict.fromkeys((*cautions, *unsettable))),
        points=points,
        terms=tuple(terms),
    )


def _provisions_within_limit(text: ContractText) -> Iterator[Provision]:
    """A list's opening words count once for each item, as they are read."""
    size = 0
    for provision in provisions(text):
        if (size := size + len(provision.text)) > _MOST_CHARACTERS:
            raise too_much(text.name, f"{_MOST_CHARACTERS:,} characters")
        yield provision


def _amending(places: set[Place], changes: Mapping[Place, Amendment]) -> tuple[Passage, ...]:
    """The amendments that stand at `places` or change them, and those that change these in turn."""
    reached: set[Place] = set()
    while more := {
        place
        for place, one in changes.items()
        if place not in reached and (place in places or one.changed & (places | reached))
    }:
        reached |= more
    return tuple(
        Passage(
            place=place,
            text=one.provision.text,
            stance="amends",
            has_tracked_changes=one.provision.has_tracked_changes,
        )
        for place, one in changes.items()
        if place in reached
    )


def _amended_point(point: PointReading, changes: Mapping[Place, Amendment]) -> PointReading:
    if not (amending := _amending({one.place for one in point.passages}, changes)):
        return point
    passages = (*amending, *(one for one in point.passages if one.place not in changes))
    return PointReading(item=point.item, reading="amended", suggested="unknown", passages=passages)


def _amended_term(
    term: ProposedTerm, clauses: Sequence[Provision], changes: Mapping[Place, Amendment]
) -> ProposedTerm:
    """Every term rests on the clause too, since a definition counts only while it is used."""
    places = {*(one.place for one in term.values), *(one.place for one in clauses[:1])}
    # The clause's number is still what it is called, whatever became of its words.
    amending = term.key != "clause" and _amending(places, changes)
    return term.model_copy(update={"amended_by": amending or None})


def _unquoted(
    files: Iterable[str], points: Sequence[PointReading], changes: Mapping[Place, Amendment]
) -> Iterator[ReadingCaution]:
    """The amendments of something that is not in the files, and the files that gave no passage."""
    quoted = {passage.place for point in points for passage in point.passages}
    for place, one in changes.items():
        if not one.changed and place not in quoted:
            text = shorten(one.provision.text, _LONGEST_QUOTE // 3, placeholder=OMISSION.rstrip())
            yield ReadingCaution(kind="unplaced_amendment", file=place.file, detail=text)
    for file in files:
        if all(place.file != file for place in quoted):
            yield ReadingCaution(kind="nothing_quoted", file=file)


def _by_point(every: Sequence[Provision]) -> dict[str, Found]:
    parties = roles(" ".join(one.text for one in every))
    found: dict[str, Found] = {item: {} for item in POINTS}
    near: dict[str, Found] = {item: {} for item in POINTS}
    for provision in every:
        for sentence in provision.sentences:
            named = parties.named(sentence.replace(OMISSION, " "))
            for item in POINTS:
                stance = stance_on(item, named, provision.headings)
                if item == "indemnity" and stance == "narrower" and _covers_bias(sentence, every):
                    stance = "provides"
                if stance:
                    before, known = found[item].get(provision, (stance, []))
                    stance = min(before, stance, key=_ORDER.index)
                    found[item][provision] = stance, [*known, sentence]
                elif has(named, *TOPICS[item]) and not provision.defines:
                    near[item].setdefault(provision, ("narrower", [sentence]))
        # Whatever speaks of discrimination is shown somewhere, even if no rule knows its wording.
        stray = [one for one in provision.sentences if is_about_bias(one)]
        if stray and not any(provision in own for own in found.values()):
            found["warranty"][provision] = "narrower", stray
    # The shortest are the likeliest to be about the point, and not just to mention it.
    return {
        item: own or dict(sorted(near[item].items(), key=lambda x: len(x[1][1][0]))[:_MOST_NEAR])
        for item, own in found.items()
    }


def _covers_bias(indemnity: str, every: Sequence[Provision]) -> bool:
    """Whether an indemnity reaches discrimination through a definition or a section's number."""
    defined = [
        sentence
        for provision, sentence in definitions_used(indemnity, every)
        if any(has(term, "claim|loss") and term in indemnity for term in provision.defines)
    ]
    cited = [one.text for one in every if one.place.section and refers_to(indemnity, one.place)]
    return any(has(text, BIAS) for text in (*defined, *cited))


def _warranty_clauses(found: Found) -> list[Provision]:
    """The promises, those that name a floor first."""
    clauses = [one for one, (stance, _) in found.items() if stance == "provides"]

    def rank(one: Provision) -> tuple[bool, bool]:
        floors = [stated for stated in read_clause(one.text) if stated.key == "floor"]
        return not has(one.text, r"warrants|guarantees") and all(
            s.is_aside for s in floors
        ), not floors

    return sorted(clauses, key=rank)


def _add_limits(found: dict[str, Found], clauses: list[Provision], every: list[Provision]) -> None:
    """Add what weakens the warranty or the indemnity from elsewhere in the contract."""
    indemnities = [one for one, (stance, _) in found["indemnity"].items() if stance == "provides"]
    caps = [(one, s) for one in every for s in one.sentences if KINDS["cap"].search(s)]
    lifted = r"\bexcept|\bexclud|(?:not|n't) (?:apply|limit)|other than|nothing (?:\w+ ){1,5}limits"
    is_uncapped = any(
        has(s, lifted, r"limit|\bcap\b|exceed")
        and (
            has(s, "indemni")
            or one in indemnities
            or any(refers_to(s, i.place) for i in indemnities)
        )
        for one in every
        for s in one.sentences
    )
    for one, sentence in caps:
        # A cap that spares the indemnity still limits what a breach of the warranty is worth.
        if not (indemnities and is_uncapped):
            stance, known = found["indemnity"].get(one, ("limits", []))
            found["indemnity"][one] = min(stance, "limits", key=_ORDER.index), [*known, sentence]
        else:
            is_spared = any(has(s, lifted, "warrant") for s in one.sentences) or any(
                refers_to(own.text, clause.place) for own in indemnities for clause in clauses
            )
            found["warranty"].setdefault(one, ("narrower" if is_spared else "limits", [sentence]))
    for one in every:
        for sentence in one.sentences:
            kinds = {weakening.kind for weakening in weakenings(sentence)}
            is_remedy = kinds & {"sole_remedy", "waiver", "efforts", "discretion", "vendor_data"}
            if (is_remedy and any(serves(one, clause) for clause in clauses)) or (
                "as_is" in kinds
                and not (clauses and has(one.text, r"except|other than|beta|trial"))
            ):
                stance, known = found["warranty"].get(one, ("limits", []))
                found["warranty"][one] = min(stance, "limits", key=_ORDER.index), [*known, sentence]


def _point(item: str, found: Found) -> PointReading:
    passages = [_passage(item, one, *found[one]) for one in found]
    stances = {one.stance for one in passages}
    kept: list[Passage] = []
    for stance in _ORDER:
        own = [one for one in passages if one.stance == stance]
        own.sort(key=lambda one: (one.place.file, one.place.paragraph))
        if stance != "narrower" or "provides" not in stances or item == "warranty":
            kept += own
    reading: Reading = "denied" if "denies" in stances else "related" if kept else "not_found"
    suggested: Presence = "absent" if reading == "denied" else "unknown"
    if "provides" in stances:
        is_weakened = "denies" in stances or any(
            one.weakenings for one in kept if one.stance in ("provides", "limits", "defines")
        )
        reading = "weakened" if is_weakened and item != "carve_outs" else "found"
        suggested = "present"
    return PointReading(item=item, reading=reading, suggested=suggested, passages=tuple(kept))


def _passage(item: str, provision: Provision, stance: Stance, matched: list[str]) -> Passage:
    text = provision.text
    if len(text) > _LONGEST_QUOTE:
        kept = (s if s in matched or weakenings(s) else "\n" for s in provision.sentences)
        text = re.sub(r" ?\n[\n ]*", OMISSION, " ".join(kept)).strip()
    # What narrows a duty of the buyer's, or an exception, is in the buyer's favor.
    marked = [
        one
        for one in (weakenings(text) if stance != "reversed" else ())
        if (one.kind == "any_cause") == (item == "carve_outs")
    ]
    return Passage(
        place=provision.place,
        text=text,
        stance=stance,
        weakenings=tuple(marked),
        has_tracked_changes=provision.has_tracked_changes,
    )


def _quotation(clauses: Sequence[Provision], beside: Sequence[Source]) -> Iterator[ProposedTerm]:
    """The clause's number, and its words with any that give its floor or period elsewhere."""
    if not clauses:
        return
    place, parts = clauses[0].place, [clauses[0].text]
    for provision, text in (*((one, one.text) for one in clauses[1:]), *beside):
        parts += (
            sentence
            for sentence in provision.sentences
            if sentence in text and not any(sentence in part for part in parts)
            if any(
                one.key in ("floor", "months", "periods_in_a_row")
                for one in read_clause(sentence, parts[0])
            )
        )
    section = place.section and f"Section {place.section}"
    name = ", ".join(filter(None, (place.part, section))) or place.heading
    # A sentence must end for the next to be read apart from it, and a table's row has no stop.
    text = " ".join(
        p if p.endswith((".", ".”", '."')) or p is parts[-1] else f"{p}." for p in parts
    )
    for key, value in (("clause", name), ("text", text)):
        if value:
            yield ProposedTerm(key=key, values=(ProposedValue(value=value, words="", place=place),))


def _missing_parts(every: Sequence[Provision]) -> Iterator[ReadingCaution]:
    """The exhibits and addenda that the contract refers to, and that are not in its files."""
    held = {one.place.part.lower() for one in every}
    names = " ".join({f"{one.place.file} {one.headings}" for one in every}).lower()
    missing: dict[str, dict[str, str]] = {}
    for one in every:
        for name in re.findall(
            rf"\b{PART}|\b(?:AI|Responsible AI|Fairness) (?:Addendum|Terms|Policy)", one.text
        ):
            if name.lower() not in held and name.lower() not in re.sub("[-_]", " ", names):
                missing.setdefault(one.place.file, {}).setdefault(name.lower(), name)
    for file, parts in missing.items():
        yield ReadingCaution(kind="missing_parts", file=file, detail=", ".join(parts.values()))
