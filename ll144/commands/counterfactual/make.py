"""`ll144 counterfactual make`: builds a kit of matched twins from résumés, and writes it."""

import dataclasses
import textwrap
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path
from typing import Literal

from ll144.commands.counterfactual.make_printout import kit_warnings, skipped_lines
from ll144.counterfactual.kit import Kit
from ll144.counterfactual.twins.assembly import BuiltKit, Design, make_kit
from ll144.counterfactual.twins.catalog import (
    Perturbation,
    PerturbationCatalog,
    load_catalog,
    select_perturbations,
)
from ll144.counterfactual.twins.documents import UnusableError
from ll144.counterfactual.twins.files import MANIFEST_FILE, FileType, kit_files
from ll144.counterfactual.twins.masked_model import masked_model
from ll144.counterfactual.twins.originals import field_roles, original_of
from ll144.counterfactual.twins.resumes import (
    Resume,
    ResumeCollection,
    read_resumes,
    sample_resumes,
    with_hidden,
    with_names,
)
from ll144.counterfactual.twins.spans import TEXT_FIELD
from ll144.counterfactual.twins.swaps import Swapper, field_named, field_swap, field_values
from ll144.errors import ConfigError, InputError, advice, in_app, quoted
from ll144.render.blocks import plain
from ll144.report.output_folder import write_together
from ll144.report.words import Words, default_words

_OPENING_LINES = 6


@dataclass(frozen=True, kw_only=True)
class KitRequest:
    """The arguments of `ll144 counterfactual make`. Each field is the flag of that name."""

    resumes: Sequence[Path]
    out: Path
    perturb: Sequence[str] = ()
    field: Sequence[str] = ()
    weaken: Sequence[str] = ()
    drop: Sequence[str] = ()
    sample: int | None = None
    variants: int = Design.variants
    unnamed: bool = False
    tolerance: float = Design.tolerance
    model: str = ""
    categories: Path | None = None
    requisitions: int = Design.requisitions
    vary_layout: bool = False
    file_type: FileType = "same"
    """The flag's own default is "txt", which scripts written for earlier releases rely on."""
    dry_run: bool = False
    seed: int = Design.seed
    names: Mapping[str, str] = dataclasses.field(default_factory=dict)
    """Candidates' names, by the path or name of the file. An empty one says that there is none."""
    hide: Sequence[str] = ()


@dataclass(frozen=True)
class NameCheck:
    """The name that would be replaced in one file, for the user to confirm, correct or supply."""

    resume: str
    """Its id in the kit."""
    file: str
    """Its key in `KitRequest.names`."""
    status: Literal["found", "unconfirmed", "needed", "none", "unusable"]
    """`needed`: left out until a name is given. `none`: it has none, and one is put at the top.
    `unusable`: left out whatever its name."""
    name: str = ""
    reason: str = ""
    """Why it would be left out, as a sentence."""
    opening: str = ""
    """Its first lines. They hold real details, so they are only for the user's own screen."""
    possible_names: tuple[tuple[str, str], ...] = ()
    """Words that would stay and may be someone's name, each with the text around it."""
    hidden: tuple[str, ...] = ()
    """Those of `KitRequest.hide` that it holds."""


def check_names(request: KitRequest) -> tuple[NameCheck, ...]:
    """Whose name is found in each document. Nothing is written, and records are not listed."""
    catalog = load_catalog(request.categories)
    collection = _resumes(request, catalog)
    if collection.fields:
        return ()
    return tuple(_name_check(one, catalog, request.unnamed) for one in collection.resumes)


def _name_check(resume: Resume, catalog: PerturbationCatalog, unnamed: bool) -> NameCheck:
    lines = [line.strip()[:100] for line in resume.texts.get(TEXT_FIELD, "").splitlines()]
    opening = "\n".join([line for line in lines if line][:_OPENING_LINES])
    check = NameCheck(
        resume.id,
        resume.origin,
        "none",
        resume.given_name or "",
        opening=opening,
        hidden=resume.hidden,
    )
    try:
        original = original_of(resume, catalog, unnamed=unnamed)
    except UnusableError as error:
        reason = plain(default_words()(f"kit.reason.{error}"))
        return replace(check, status="unusable" if resume.unusable else "needed", reason=reason)
    text = " ".join(original.texts[TEXT_FIELD].split())
    around = ((one, _around(one, text)) for one in original.possible_names)
    check = replace(check, possible_names=tuple(around))
    if (name := original.real_name) is None:
        return check
    return replace(check, status="found" if name.confirmed else "unconfirmed", name=str(name))


def _around(words: str, text: str) -> str:
    before, _, after = text.partition(words)
    return f"… {before[-50:].partition(' ')[2]}{words}{after[:40].rpartition(' ')[0]} …"


def make(
    request: KitRequest, on_progress: Callable[[int, int], None] = lambda done, total: None
) -> tuple[Kit, list[str]]:
    """Build the kit and, unless it is a dry run, write it. Returns it, and the warnings."""
    words, catalog = default_words(), load_catalog(request.categories)
    collection = _resumes(request, catalog)
    if collection.absent:
        raise InputError(
            f"--hide {quoted(collection.absent[0])}: no résumé holds that. "
            "Spell it as the résumé does, in whole words."
        )
    design = _design(request, catalog, collection)
    choose = masked_model(request.model) if request.model else None
    swapper = Swapper(catalog, choose, field_values(collection))
    done, total = count(1), len(collection.resumes)
    built = make_kit(collection, design, swapper, lambda: on_progress(next(done), total))
    _refuse_empty(built, collection, words)
    if not request.dry_run:
        files = kit_files(built, collection, _instructions(words), request.file_type, catalog)
        write_together(request.out, files, manifest=MANIFEST_FILE)
    warnings = list(kit_warnings(built, collection, design, words))
    if request.file_type == "txt" and any(original.resume.word for original in built.originals):
        warnings.append(advice(terminal=words("kit.word_as_text"), app=""))
    return built.kit, list(filter(None, warnings))


def _resumes(request: KitRequest, catalog: PerturbationCatalog) -> ResumeCollection:
    collection = _without_fields(read_resumes(request.resumes), request.drop)
    collection = with_hidden(with_names(collection, request.names), request.hide)
    if request.unnamed:
        collection = _with_name_field(collection, catalog)
    return (
        sample_resumes(collection, request.sample, request.seed) if request.sample else collection
    )


def _design(
    request: KitRequest, catalog: PerturbationCatalog, collection: ResumeCollection
) -> Design:
    if request.vary_layout and collection.fields:
        raise ConfigError("Records have no layout to vary. Use --requisitions instead.")
    model = request.model
    return Design(
        _perturbations(catalog, collection, request.perturb, request.field),
        seed=request.seed,
        variants=request.variants,
        tolerance=request.tolerance,
        requisitions=request.requisitions,
        vary_layout=request.vary_layout,
        unnamed=request.unnamed,
        weaken=_weak_values(collection, request.weaken),
        model=Path(model).resolve().name if model and Path(model).is_dir() else model,
    )


def _without_fields(collection: ResumeCollection, names: Sequence[str]) -> ResumeCollection:
    dropped = {field_named("--drop", name, collection.fields) for name in names}
    if not dropped:
        return collection
    if not (kept := tuple(field for field in collection.fields if field not in dropped)):
        raise ConfigError("--drop: no field would be left. Keep those that the scorer reads.")
    resumes = (replace(r, texts={f: r.texts[f] for f in kept}) for r in collection.resumes)
    return replace(collection, fields=kept, resumes=tuple(resumes))


def _with_name_field(
    collection: ResumeCollection, catalog: PerturbationCatalog
) -> ResumeCollection:
    """Records that have no field for a name get one. A document gets its name later."""
    roles = field_roles(dict.fromkeys(collection.fields, ""), catalog).values()
    if not collection.fields or {"name", "first", "last"}.intersection(roles):
        return collection
    resumes = (replace(r, texts={"name": "{{name}}", **r.texts}) for r in collection.resumes)
    return replace(collection, fields=("name", *collection.fields), resumes=tuple(resumes))


def _perturbations(
    catalog: PerturbationCatalog,
    collection: ResumeCollection,
    requests: Sequence[str],
    fields: Sequence[str],
) -> dict[str, Perturbation]:
    swaps = dict(field_swap(request, collection.fields) for request in fields)
    named = select_perturbations(catalog, requests or (() if fields else ("names",)))
    if len(named | swaps) < len(named) + len(fields):
        raise ConfigError(
            "--field names one field twice, or a field that is called like a --perturb. "
            "List all of a field's values in one --field."
        )
    return named | swaps


def _weak_values(collection: ResumeCollection, requests: Sequence[str]) -> dict[str, str]:
    values = {}
    for request in requests:
        name, equals, value = request.partition("=")
        if not equals:
            raise ConfigError(
                f'--weaken {quoted(request)}: needs a value, as in --weaken "Experience=0".'
            )
        values[field_named("--weaken", name, collection.fields)] = value.strip()
    return values


def _refuse_empty(made: BuiltKit, collection: ResumeCollection, words: Words) -> None:
    if not made.kit.contrasts:
        if in_app.get():
            raise InputError(
                "No twins could be made: these résumés have nothing to change for those signs. "
                "Choose other signs, or add other résumés."
            )
        reasons = "\n".join(f"  {line}" for line in skipped_lines(made.kit, collection, words))
        raise InputError(
            f"No twins could be made, so nothing was written.\n\n{reasons}\n\n"
            "Choose another perturbation with --perturb, or another field of a record with --field."
        )


def _instructions(words: Words) -> str:
    keys = ("purpose", "submit", "record", "missing", "afterwards")
    return "\n\n".join(textwrap.fill(words(f"kit.sheet.{key}"), 88) for key in keys) + "\n"
