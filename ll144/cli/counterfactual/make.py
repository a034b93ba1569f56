"""Parses the flags of `ll144 counterfactual make` and prints the kit's size and cost."""

import textwrap
from dataclasses import replace
from decimal import Decimal, InvalidOperation
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from ll144.cli.options import PATH, ShareType
from ll144.cli.progress import progress_bar
from ll144.cli.streams import can_ask, expand_wildcards, say, say_each, show

if TYPE_CHECKING:
    from ll144.commands.counterfactual.make import KitRequest
    from ll144.report.words import Words


def _price(_: click.Context, __: click.Parameter, text: str | None) -> Decimal | None:
    try:
        price = None if text is None else Decimal(text.strip().removeprefix("$"))
        if price is None or 0 <= price < 1_000_000:
            return price
    except InvalidOperation:
        pass
    raise click.BadParameter("Give the dollars that one call costs, as in --price 0.15")


def _names(_: click.Context, __: click.Parameter, given: tuple[str, ...]) -> dict[str, str]:
    if not all("=" in one for one in given):
        raise click.BadParameter('Give the file and the name, as in --name "cv.pdf=Ann Lee"')
    return {file.strip(): name for file, _, name in (one.rpartition("=") for one in given)}


def _with_names_asked_for(request: "KitRequest", words: "Words") -> "KitRequest":
    """`request` with each name that was not found, as the user types it."""
    from ll144.commands.counterfactual.make import check_names

    left_out: set[str] = set()
    while needed := [
        check
        for check in check_names(request)
        if check.status == "needed" and check.file not in left_out
    ]:
        for check in needed:
            say(f"\n{check.file}: {check.reason}\n{textwrap.indent(check.opening, '  ')}")
            typed = click.prompt(words("kit.ask_name"), "", show_default=False, err=True).strip()
            if typed:
                name = "" if typed == "-" else typed
                request = replace(request, names={**request.names, check.file: name})
            else:
                left_out.add(check.file)
    return request


@click.command()
@click.argument("resumes", nargs=-1, required=True, type=PATH)
@click.option(
    "--perturb",
    metavar="NAME[=GROUPS]",
    multiple=True,
    help="What to change: names, pronouns, stated_sex, stated_race, clubs, colleges, fraternities, "
    "societies, sports, volunteering, religion, disability, veterans, zip_codes, career_gaps, "
    "graduation_years, dialect, spelling, one of your own, or all. Repeatable.  [default: names]",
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
@click.option(
    "--name",
    "names",
    metavar="FILE=NAME",
    multiple=True,
    callback=_names,
    help="The candidate's name in a file, or nothing after = if it has none. Repeatable. "
    "At a terminal, you are asked for each name that is not found.",
)
@click.option(
    "--hide",
    metavar="TEXT",
    multiple=True,
    help="Another person's name, to be made up, or any other detail, to be taken out. Repeatable.",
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
    type=click.Choice(["same", "txt", "docx"]),
    default="txt",
    help="The type of the files to submit by hand. With same or docx, a Word résumé keeps its "
    "layout; same leaves the others as text.  [default: txt]",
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
    if can_ask():
        request = _with_names_asked_for(request, words)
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
