"""`ll144 counterfactual make`."""

import sys
from decimal import Decimal, InvalidOperation
from pathlib import Path
from typing import Any

import click

from ll144.cli.options import PATH, ShareType
from ll144.cli.streams import expanded, say


def _price(_: click.Context, __: click.Parameter, text: str | None) -> Decimal | None:
    try:
        price = None if text is None else Decimal(text.strip().removeprefix("$"))
        if price is None or 0 <= price < 1_000_000:
            return price
    except InvalidOperation:
        pass
    raise click.BadParameter("Give the dollars that one call costs, as in --price 0.15")


@click.command()
@click.argument("resumes", nargs=-1, required=True, type=PATH)
@click.option(
    "--perturb",
    metavar="NAME[=GROUPS]",
    multiple=True,
    help="What to change: names, pronouns, colleges, fraternities, societies, career_gaps, "
    "graduation_years, dialect, spelling, sports, volunteering, zip_codes, one of your own, or "
    "all. Repeatable.  [default: names]",
)
@click.option(
    "--field",
    metavar="FIELD=A,B",
    multiple=True,
    help="Set a field of each record to each of these values. The first is the baseline.",
)
@click.option(
    "--weaken",
    metavar="FIELD=VALUE",
    multiple=True,
    help="What makes a record plainly worse, for the control that must score lower.",
)
@click.option(
    "--drop",
    metavar="FIELD",
    multiple=True,
    help="A field that the scorer must not be given. Repeatable.",
)
@click.option(
    "--sample", metavar="N", type=click.IntRange(min=1), help="Use N résumés, drawn at random."
)
@click.option(
    "--variants",
    metavar="N",
    type=click.IntRange(1, 20),
    default=1,
    help="Names or terms for each group on each résumé.  [default: 1]",
)
@click.option("--unnamed", is_flag=True, help="The résumés hold no names: put one at the top.")
@click.option(
    "--tolerance",
    metavar="SHARE",
    type=ShareType(zero=True, one=True),
    default=0.1,
    help="How far the twins of a pair may differ in length.  [default: 0.1]",
)
@click.option(
    "--model",
    metavar="NAME",
    default="",
    help="A masked language model that picks the replacement that fits. Needs the models extra.",
)
@click.option(
    "--categories",
    metavar="DIR",
    type=PATH,
    help="A folder whose perturbations/*.toml extend ours.",
)
@click.option(
    "--requisitions",
    metavar="N",
    type=click.IntRange(1, 1000),
    default=1,
    help="Spread each résumé's twins over N parallel requisitions.  [default: 1]",
)
@click.option(
    "--vary-layout", is_flag=True, help="Give twins different layouts, independently of group."
)
@click.option(
    "--file-type",
    type=click.Choice(["txt", "docx"]),
    default="txt",
    help="The type of the files to submit by hand.  [default: txt]",
)
@click.option("--price", metavar="DOLLARS", callback=_price, help="What one call costs.")
@click.option("--dry-run", is_flag=True, help="Count the calls and their cost, and write nothing.")
@click.option(
    "--seed",
    metavar="N",
    type=click.IntRange(min=0),
    default=0,
    help="The same seed and résumés make the same kit.  [default: 0]",
)
@click.option(
    "--out", metavar="DIR", type=PATH, default="kit", help="The folder to write to.  [default: kit]"
)
def make(resumes: tuple[Path, ...], out: Path, **flags: Any) -> None:
    """Make a kit of matched twins, with its controls.

    RESUMES are folders or files of résumés (txt, md, docx, text PDF), or files of records (CSV,
    JSON). Real names and contact details are replaced.

    \b
    Examples:
      ll144 counterfactual make resumes --price 0.15
      ll144 counterfactual make resumes --perturb names=black_female --perturb colleges
      ll144 counterfactual make pool.csv --field "Sex=Male,Female" --weaken "Experience=0"
    """
    from rich.console import Console
    from rich.progress import Progress

    from ll144.commands.counterfactual import make as command
    from ll144.config.method import Method
    from ll144.counterfactual.twins.assembly import Design, make_kit
    from ll144.counterfactual.twins.catalog import load_catalog
    from ll144.counterfactual.twins.files import HASHES, kit_files
    from ll144.counterfactual.twins.masked_model import masked_model
    from ll144.counterfactual.twins.resumes import read_resumes, sampled
    from ll144.counterfactual.twins.swaps import Swapper
    from ll144.render import terminal
    from ll144.report.output_folder import write_together
    from ll144.report.words import load_words

    words, catalog = load_words(Method()), load_catalog(flags["categories"])
    collection = command.without_fields(read_resumes(expanded(resumes)), flags["drop"])
    if flags["unnamed"]:
        collection = command.with_name_field(collection, catalog)
    if flags["sample"]:
        collection = sampled(collection, flags["sample"], flags["seed"])
    if flags["vary_layout"] and collection.fields:
        raise click.UsageError("Records have no layout to vary. Use --requisitions instead.")
    plain = ("seed", "variants", "tolerance", "requisitions", "vary_layout", "unnamed")
    model = flags["model"]
    design = Design(
        command.perturbations(catalog, collection, flags["perturb"], flags["field"]),
        weaken=command.weak_values(collection, flags["weaken"]),
        model=Path(model).resolve().name if model and Path(model).is_dir() else model,
        **{name: flags[name] for name in plain},
    )
    swapper = Swapper(catalog, masked_model(model) if model else None)
    console = Console(stderr=True)
    with Progress(console=console, transient=True, disable=not console.is_terminal) as progress:
        task = progress.add_task(words("kit.progress"), total=len(collection.resumes))
        made = make_kit(collection, design, swapper, lambda: progress.advance(task))
    command.refuse_empty(made, collection, words)
    if not flags["dry_run"]:
        files = kit_files(made, collection, command.instructions(words), flags["file_type"])
        write_together(out, files, manifest=HASHES)
    terminal.show(command.printed_kit(made.kit, flags["price"], words), sys.stdout)
    say()
    for line in command.warnings(made, collection, design, words):
        say(line)
    if flags["dry_run"]:
        say(words("kit.dry_run"))
    else:
        say(words("kit.wrote", folder=str(out)))
        say(words("kit.read_it"))
