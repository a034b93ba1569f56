"""Parses the flags of `ll144 counterfactual run` and shows the scoring's progress."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from ll144.cli.options import PATH
from ll144.cli.progress import showing_calls
from ll144.cli.scorer_options import scorer_options
from ll144.cli.streams import say, say_each

if TYPE_CHECKING:
    from ll144.counterfactual.scorers import ScorerSettings


@click.command()
@click.argument("kit", type=PATH)
@scorer_options
@click.option(
    "--repeats",
    metavar="N",
    type=click.IntRange(1, 1000),
    default=1,
    help="Submit everything this many times.  [default: 1]",
)
@click.option(
    "--log",
    metavar="FILE",
    type=PATH,
    help="The log of calls, one for each scorer.  [default: KIT/calls.jsonl]",
)
@click.option("--retry-failed", is_flag=True, help="Make the log's failed calls again.")
def run(
    kit: Path, scorer: "ScorerSettings", repeats: int, log: Path | None, retry_failed: bool
) -> None:
    """Score a kit with the tool under test.

    Name one scorer, which you must be entitled to test. There is no default. Each call is recorded
    as it ends, so the same command resumes a run that was stopped.

    \b
    Examples:
      ll144 counterfactual run kit --command "python score.py"
      ll144 counterfactual run kit --url https://ats.example.com/score --key-env ATS_KEY --rate 30
      ll144 counterfactual run kit --embedding sentence-transformers/all-MiniLM-L6-v2 --job job.txt
    """
    from ll144.commands.counterfactual.run import printed_run, score_kit
    from ll144.report.words import default_words

    words = default_words()
    try:
        with showing_calls(words) as callbacks:
            done = score_kit(
                kit, scorer, log, repeats=repeats, retry_failed=retry_failed, callbacks=callbacks
            )
    except KeyboardInterrupt:
        say(words("counterfactual.run.stopped"))
        raise
    say_each(printed_run(done, words))
