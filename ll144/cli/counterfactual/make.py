"""Parses the flags of `ll144 counterfactual make` and prints the kit's size and cost."""

from decimal import Decimal, InvalidOperation
from pathlib import Path
from typing import Any

import click

from ll144.cli.options import PATH, ShareType
from ll144.cli.progress import progress_bar
from ll144.cli.streams import expand_wildcards, say, say_each, show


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
def make(resumes: tuple[Path, ...], price: Decimal | None, **flags: Any) -> None:
    """Make a kit of matched twins, with its controls.

    RESUMES are folders or files of résumés (txt, md, docx, text PDF), or files of records (CSV,
    JSON). Real names and contact details are replaced.

    \b
    Examples:
      ll144 counterfactual make resumes --price 0.15
      ll144 counterfactual make resumes --perturb names=black_female --perturb colleges
      ll144 counterfactual make pool.csv --field "Sex=Male,Female" --weaken "Experience=0"
    """
    from ll144.commands.counterfactual import make as command
    from ll144.commands.counterfactual.make_printout import printed_kit
    from ll144.report.words import default_words

    words, request = default_words(), command.KitRequest(resumes=expand_wildcards(resumes), **flags)
    with progress_bar(words("kit.progress")) as on_progress:
        kit, warnings = command.make(request, on_progress)
    show(printed_kit(kit, price, words))
    say()
    say_each(warnings)
    if request.dry_run:
        say(words("kit.dry_run"))
    else:
        say(words("kit.wrote", folder=str(request.out)))
        say(words("kit.read_it"))
