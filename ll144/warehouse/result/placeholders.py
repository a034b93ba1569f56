"""Asks what intake would about the repeated IDs that the query found to identify nobody."""

from collections import defaultdict

from ll144.intake.missing_values import blank_choice, real_choice
from ll144.questions import QuestionCollector, choice, confirm, question
from ll144.results.questions import QuestionItem
from ll144.warehouse.counts_file import CountsFile
from ll144.warehouse.layout import QueryLayout
from ll144.warehouse.result.faults import total_rows


def ask_about_ids(layout: QueryLayout, counts: CountsFile, questions: QuestionCollector) -> None:
    if cut := counts.items_for("shortened", 0):
        column, rows = layout.plan.key[0], total_rows(cut)
        questions.ask(
            question(
                "shortened_ids",
                counts.name,
                column,
                [choice("correct"), confirm("whole")],
                blocking=True,
                items=[QuestionItem(label=column, rows=rows, first=cut[0].place)],
                count=rows,
                ids=sum(int(item.fields[0]) for item in cut),
            )
        )
    by_id = defaultdict(list)
    for item in counts["placeholder"]:
        by_id[item.fields[0]].append(item)
    for text, items in by_id.items():
        column, rows = layout.plan.key[0], total_rows(items)
        plainly = any(item.fields[1] == "1" for item in items)
        questions.ask(
            question(
                "placeholder_id",
                counts.name,
                column,
                [blank_choice(column, text), real_choice("placeholder_id", column, text)],
                blocking=plainly or not layout.config.input.repeats,
                items=[QuestionItem(label=text, rows=rows, first=items[0].place)],
                value=text,
                count=rows,
            )
        )
