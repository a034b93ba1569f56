"""Defines the `ll144 counterfactual` group. Its steps, in order, are make, run and analyze."""

import click

from ll144.cli.counterfactual.analyze import analyze
from ll144.cli.counterfactual.make import make
from ll144.cli.counterfactual.run import run
from ll144.cli.options import OrderedGroup


@click.group(cls=OrderedGroup, commands=[make, run, analyze])
def counterfactual() -> None:
    """Change only the identity on a résumé, and see whether the score moves.

    \b
    Examples:
      ll144 counterfactual make resumes --out kit
      ll144 counterfactual run kit --command "python score.py"
      ll144 counterfactual analyze kit
    """
