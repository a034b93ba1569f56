"""`ll144 counterfactual make`: builds a kit of matched twins from résumés, and writes it."""

import textwrap
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path

from ll144.commands.counterfactual.make_printout import kit_warnings, skipped_lines
from ll144.counterfactual.kit import Kit
from ll144.counterfactual.twins.assembly import BuiltKit, Design, make_kit
from ll144.counterfactual.twins.catalog import (
    Perturbation,
    PerturbationCatalog,
    load_catalog,
    select_perturbations,
)
from ll144.counterfactual.twins.files import MANIFEST_FILE, FileType, kit_files
from ll144.counterfactual.twins.masked_model import masked_model
from ll144.counterfactual.twins.originals import field_roles
from ll144.counterfactual.twins.resumes import ResumeCollection, read_resumes, sample_resumes
from ll144.counterfactual.twins.swaps import Swapper, field_named, field_swap
from ll144.errors import ConfigError, InputError, quoted
from ll144.report.output_folder import write_together
from ll144.report.words import Words, default_words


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
    file_type: FileType = "txt"
    dry_run: bool = False
    seed: int = Design.seed


def make(
    request: KitRequest, on_progress: Callable[[int, int], None] = lambda done, total: None
) -> tuple[Kit, list[str]]:
    """Build the kit and, unless it is a dry run, write it. Returns it, and the warnings."""
    words, catalog = default_words(), load_catalog(request.categories)
    collection = _resumes(request, catalog)
    design = _design(request, catalog, collection)
    swapper = Swapper(catalog, masked_model(request.model) if request.model else None)
    done, total = count(1), len(collection.resumes)
    built = make_kit(collection, design, swapper, lambda: on_progress(next(done), total))
    _refuse_empty(built, collection, words)
    if not request.dry_run:
        files = kit_files(built, collection, _instructions(words), request.file_type)
        write_together(request.out, files, manifest=MANIFEST_FILE)
    return built.kit, list(kit_warnings(built, collection, design, words))


def _resumes(request: KitRequest, catalog: PerturbationCatalog) -> ResumeCollection:
    collection = _without_fields(read_resumes(request.resumes), request.drop)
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
        reasons = "\n".join(f"  {line}" for line in skipped_lines(made.kit, collection, words))
        raise InputError(
            f"No twins could be made, so nothing was written.\n\n{reasons}\n\n"
            "Choose another perturbation with --perturb, or another field of a record with --field."
        )


def _instructions(words: Words) -> str:
    keys = ("purpose", "submit", "record", "missing", "afterwards")
    return "\n\n".join(textwrap.fill(words(f"kit.sheet.{key}"), 88) for key in keys) + "\n"
