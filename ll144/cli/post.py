"""Parses the flags of `ll144 post`, prints what is due and writes the careers page."""

import sys
from datetime import date, datetime
from pathlib import Path

import click

from ll144.cli.options import PATH, name_config
from ll144.cli.streams import FAILED, emit, say, show


@click.command()
@click.argument("register", required=False, type=PATH, callback=name_config)
@click.option(
    "--out",
    metavar="DIR",
    type=PATH,
    help="The folder for the page, the notices, the calendar and the record.",
)
@click.option(
    "--as-of", metavar="DATE", type=click.DateTime(["%Y-%m-%d"]), help="A day in place of today."
)
@click.option(
    "--template", is_flag=True, help="Start a register in REGISTER, or print one if none is named."
)
@click.option(
    "--posted", is_flag=True, help="Record that the page, as it now stands, is on your website."
)
def post(
    register: Path | None, out: Path | None, as_of: datetime | None, template: bool, posted: bool
) -> None:
    """Post all your tools, and see what is due.

    REGISTER is a tools.toml, which lists an employer's tools and their audits. With --out, it
    writes the careers page and the notices. Exits 1 if something is overdue, or has to be fixed
    before it is posted.

    \b
    Examples:
      ll144 post --template tools.toml
      ll144 post tools.toml
      ll144 post tools.toml --out careers
    """
    if template:
        if out or as_of or posted:
            raise click.UsageError("--template goes with no other option.")
        _start(register)
        return
    if register is None:
        raise click.UsageError("Name the register, or start one with --template tools.toml.")
    if posted and as_of:
        raise click.UsageError("--posted is about today, so it does not go with --as-of.")

    from ll144.commands.post.history import history_path, read_history
    from ll144.commands.post.printout import printed_review
    from ll144.commands.post.review import remember, review_register
    from ll144.config.register import load_register
    from ll144.report.words import default_words

    words, today = default_words(), date.today()
    entries, history = load_register(register), history_path(register)
    if posted:
        # An earlier day's notice is not this one, whatever is on the website now.
        notices = [
            (t.name, who)
            for t in entries.tools
            for who in t.audiences
            if t.notified_on(who) == today
        ]
        remember(history, review_register(entries, today), page=True, notices=notices)
        say(words("terminal.posting.recorded"))
    review = review_register(entries, today, as_of.date() if as_of else None, read_history(history))
    if out is None:
        show(printed_review(review, words))
        say(words("terminal.posting.not_written"))
    else:
        from ll144.commands.post.files import posting_files, write_posting

        files = posting_files(review)
        show(printed_review(review, words))
        kept = write_posting(out, files, today)[-1].relative_to(out)
        remember(history, review)
        say(words("terminal.wrote", folder=str(out)))
        for name in ("public", "notices", "calendar", "record"):
            say("  " + words(f"terminal.posting.{name}", kept=str(kept)))
        if review.having("problem"):
            say(words("terminal.posting.fix_first"))
        if review.as_of != today:
            say(words("terminal.posting.other_day", day=review.as_of))
        if review.register.page.languages:
            say(words("terminal.posting.translated"))
    if review.fails:
        sys.exit(FAILED)


def _start(path: Path | None) -> None:
    from ll144.commands.post.template import register_template, write_register_template

    if path is None:
        emit(register_template())
        return
    write_register_template(path)
    say(f"Wrote {path}. Fill it in, and run ll144 post on it.")
