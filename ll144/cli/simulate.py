"""Parses the flags of `ll144 simulate`, makes the test data and prints its figures."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from ll144.cli.options import PATH, ShareType
from ll144.cli.progress import showing_calls
from ll144.cli.scorer_options import scorer_options
from ll144.cli.streams import say, say_each, show
from ll144.errors import typed

if TYPE_CHECKING:
    from ll144.counterfactual.scorers import ScorerSettings

_FLAGS_BY_MODE = {
    "--from-kit": ("from_kit", "scores", "perturbation", "shortlist", "lower_is_better", "out"),
    "--score-kit": ("spec", "score_kit"),
    "a scorer": ("spec", "scorer", "by", "lower_is_better", "out"),
    "the rules of SPEC": ("spec", "by", "out"),
}


@click.command()
@click.argument("spec", required=False, type=PATH)
@click.option(
    "--by", metavar="ATTRIBUTE", multiple=True, help="Also show these groups, beside sex and race."
)
@click.option(
    "--score-kit",
    metavar="KIT",
    type=PATH,
    help="Score a kit made from the pool by the rules of SPEC, and draw no pool.",
)
@click.option(
    "--from-kit", metavar="KIT", type=PATH, help="Use a scored kit's twins, in place of SPEC."
)
@click.option(
    "--scores", metavar="FILE", type=PATH, help="That kit's log or sheet, if not its usual one."
)
@click.option("--perturbation", metavar="NAME", help="Which of its twins.  [default: names]")
@click.option("--shortlist", type=ShareType(one=True), help="The share of them to select.")
@click.option(
    "--lower-is-better", is_flag=True, help="The best score is the lowest, as with a risk."
)
@click.option(
    "--out", metavar="DIR", type=PATH, help="The folder to write to.  [default: simulated]"
)
@scorer_options
def simulate(scorer: "ScorerSettings", **flags: Any) -> None:
    """Make test data, and an audit.toml that says how it was made.

    SPEC is a TOML file of assumptions; ll144 demo copies one out. Its pool is scored by its own
    rules, unless you name a scorer.

    \b
    Examples:
      ll144 simulate ll144-demo/simulation/simulation.toml
      ll144 simulate pool.toml --command "python score.py"
      ll144 simulate --from-kit kit --shortlist 0.3
    """
    from ll144.commands import simulate as command
    from ll144.commands.simulate.printout import printed_figures, printed_notes
    from ll144.report.words import default_words

    flags["scorer"] = None if scorer == type(scorer)() else scorer
    _check_flags(flags)
    words = default_words()
    if kit := flags.pop("score_kit"):
        sheet = command.score_kit_by_rules(flags["spec"], kit)
        analyze = f"ll144 counterfactual analyze {typed(kit)} {typed(sheet)}"
        say(words("simulate.scored_kit", sheet=str(sheet), command=analyze))
        return
    request = command.SimulationRequest(out=flags.pop("out") or Path("simulated"), **flags)
    with showing_calls(words) as callbacks:
        made = command.simulate(request, callbacks)
    show(printed_figures(made, words))
    say()
    say_each(printed_notes(made, request.out, words))


def _check_flags(flags: dict[str, Any]) -> None:
    """Reject a flag that the chosen mode would ignore."""
    if not flags["spec"] and not flags["from_kit"]:
        raise click.UsageError("Name a SPEC file of assumptions, or a scored kit with --from-kit.")
    modes = (flags["from_kit"], flags["score_kit"], flags["scorer"], True)
    mode = next(name for name, used in zip(_FLAGS_BY_MODE, modes, strict=True) if used)
    for name, value in flags.items():
        if value and name not in _FLAGS_BY_MODE[mode]:
            flag = {"spec": "SPEC", "scorer": "A scorer"}.get(name, f"--{name.replace('_', '-')}")
            raise click.UsageError(f"{flag} does not go with {mode}. Leave it out.")
