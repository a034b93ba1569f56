"""`ll144 counterfactual run`: score a kit, and tell the user how it goes."""

from pathlib import Path

from ll144.commands.watching import Say, watching
from ll144.counterfactual.kit import read_kit
from ll144.counterfactual.log import LOG_FILE
from ll144.counterfactual.runner import run_kit
from ll144.counterfactual.scorers import ScorerSettings, open_scorer
from ll144.errors import typed
from ll144.report.words import Words


def run(
    kit_path: Path,
    settings: ScorerSettings,
    log: Path | None,
    words: Words,
    say: Say,
    *,
    repeats: int,
    retry_failed: bool,
) -> None:
    settings.check()
    kit = read_kit(kit_path)
    folder = kit_path if kit_path.is_dir() else kit_path.parent
    path = log or folder / LOG_FILE
    with open_scorer(settings) as scorer, watching(words, say) as callbacks:
        summary = run_kit(
            kit,
            scorer,
            settings,
            path,
            repeats=repeats,
            retry_failed=retry_failed,
            callbacks=callbacks,
        )
    say(words("counterfactual.run.made", count=summary.made, scored=summary.scored, log=str(path)))
    if summary.failures:
        reasons = ", ".join(f"{reason} ({n:,})" for reason, n in sorted(summary.failures.items()))
        failed = sum(summary.failures.values())
        say(words("counterfactual.run.failed", count=failed, reasons=reasons))
    if summary.cut_off:
        say(words("counterfactual.run.cut_off", count=summary.cut_off))
    named = " ".join(typed(path) for path in (folder, log) if path)
    say(words("counterfactual.run.next", command=f"ll144 counterfactual analyze {named}"))
