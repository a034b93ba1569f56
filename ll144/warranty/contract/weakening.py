"""The words that take away from a promise. The wording explains each kind."""

from ll144.results.contract import Weakening
from ll144.warranty.contract.sentences import pattern

KINDS = {
    "efforts": pattern(
        r"(?:commercially reasonable|reasonable(?: commercial| best)?|best|good[- ]faith|diligent)"
        r" (?:efforts|endeavou?rs|steps|measures)|\b(?:endeavou?rs?|strives?|seeks?|aims?|attempts?"
        r"|designed|intended|intends) to\b|(?:where|if|when|to the extent|as) (?:\w+ ){0,2}?"
        r"(?:practicable|feasible|practical|possible)"
    ),
    "sole_remedy": pattern(
        r"(?:sole(?: and exclusive)?|exclusive|only|entire) (?:remed(?:y|ies)|liability|obligation"
        r"|recourse)"
    ),
    "knowledge": pattern(r"to (?:the best of )?(?:its|our|\w+'s) (?:\w+ )?knowledge|\bknowingly"),
    "material": pattern(
        r"in all material respects|\bsubstantially|\bmaterially (?:conform|compl)\w+"
    ),
    "discretion": pattern(
        r"(?:in|at) (?:its|our|\w+'s) (?:(?:sole|absolute|reasonable|own|and) )*"
        r"(?:discretion|option|judge?ment)|as (?:solely )?determined (?:solely )?by (?!an? "
        r"|the independent)\w+"
        r"|\b\w+ deems? \w+|subject to (?:\w+'s|our) (?:\w+ ){0,2}(?:approval|consent)"
        r"|(?:approved|selected|chosen) by (?:vendor|provider|supplier|us)\b"
    ),
    "cap": pattern(
        r"(?:liability|liable|(?:total|aggregate|recoverable) damages)\b(?:[^.]|\.\d){0,200}?\b"
        r"(?P<own>(?:(?:not )?exceed(?:s|ing)?|(?<!not )limited to|capped at"
        r"|(?:more than|in excess of|greater than)(?= (?:the )?(?:\w+ )?(?:fees|amounts?|US|\$)))"
        r"(?: (?:[^ .,;]|[.,]\d)+){0,12})"
        r"|maximum (?:\w+ ){0,2}liability"
        r"|subject to the (?:limitations? (?:of|on) liability|(?:liability )?cap)"
    ),
    "as_is": pattern(r"(?<=[“\"'])as[- ]is\b|(?<=provided )as[- ]is\b|\bwith all faults"),
    "at_delivery": pattern(
        r"(?:as of|on|at) the (?:effective date|(?:date|time) of (?:delivery|signing|release))"
        r"(?!,? and (?:throughout|during|at all|for))"
        r"|\bas delivered|for (?:a period of )?[\w() -]{2,20} days (?:after|from|following) "
        r"(?:the )?(?:delivery|effective date|go-live|launch)"
    ),
    "vendor_data": pattern(
        r"(?:vendor|provider|supplier|licensor|our|its)(?:'s)? (?:own )?(?:test|benchmark|reference"
        r"|internal) (?:data\w*|population|sample|testing)|(?:aggregated?|pooled) (?:\w+ )?across "
        r"(?:\w+ ){0,2}(?:customers|clients)"
    ),
    "buyer_pays": pattern(
        r"at (?:the )?(?:customer's|client's|licensee's|subscriber's|your) (?:(?:sole|own) )?"
        r"(?:cost|expense)|then-current (?:\w+ ){0,2}rates"
        r"|additional (?:fee|charge)s? (?:apply|will)|for an additional (?:fee|charge)"
    ),
    "final_ruling": pattern(
        r"finally (?:awarded|adjudicated|determined)|final,? (?:and )?non-?appealable"
    ),
    "sole_cause": pattern(
        r"(?:solely|exclusively|directly and solely) (?:from|caused|by|attributable|out of)"
        r"|(?:caused|aris\w+|result\w+) solely"
    ),
    "any_cause": pattern(r"in whole or in part|\bin any way\b|directly or indirectly"),
    "waiver": pattern(r"(?:deemed|is|are) (?:to have )?waived|\bwaives\b|time-barred"),
    "summary_only": pattern(
        r"(?:only|solely) (?:in )?(?:aggregated?|summary)|in (?:aggregated?|summary) form"
    ),
}
_NEGATED = pattern(r"\b(?:not|nor|never)(?: be)?(?: (?:\w+'s|its|the|an?|your))? $")


def weakenings(text: str) -> tuple[Weakening, ...]:
    """Each weakening phrase of `text`, in order and without overlaps."""
    found = sorted(
        (*match.span(match.lastgroup or 0), kind)
        for kind, words in KINDS.items()
        for match in words.finditer(text)
        if match[0].lower().startswith("liable")  # "Not liable for more than" is a cap.
        or not _NEGATED.search(text[max(0, match.start() - 40) : match.start()])
    )
    kept: list[Weakening] = []
    for start, end, kind in found:
        if not kept or start >= kept[-1].end:
            kept.append(Weakening(kind=kind, start=start, end=end))
    return tuple(kept)
