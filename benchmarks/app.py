"""The app against the command, as whole processes. Prints a Markdown table.

Run it from the repository's root, on Linux: python -m benchmarks.app
"""

import argparse
import html
import re
import shutil
import statistics
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import httpx

from benchmarks.speed import BIN, MILLION, data, once

AUDIT = "/audits/export"
ANSWERS = ("latest", "first", "best", "keep_all")


@contextmanager
def running(workspace: Path) -> Iterator[tuple[httpx.Client, int]]:
    """A client that has been shown the home page, and the app's process ID."""
    command = [BIN / "ll144", "app", workspace, "--no-browser", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as app:
        try:
            address = app.stdout.readline().decode().strip()
            base = address.partition("/?")[0]
            with httpx.Client(base_url=base, timeout=600, trust_env=False) as client:
                client.get(address, follow_redirects=True).raise_for_status()
                yield client, app.pid
        finally:
            app.terminate()


def page(client: httpx.Client, address: str) -> str:
    """The page, once its work is done."""
    while (response := client.get(address, follow_redirects=True)).status_code == 202:
        pass
    return response.raise_for_status().text


def hidden(text: str, *names: str) -> dict[str, str]:
    found = (re.search(f'name="{re.escape(name)}" value="([^"]*)"', text) for name in names)
    return {name: html.unescape(match[1]) for name, match in zip(names, found, strict=True)}


def answer(client: httpx.Client, form: str, rule: str) -> None:
    """Say which of a person's rows counts, so that the data has to be counted again."""
    sent = hidden(form, "csrf_token", "was:input.repeats") | {"input.repeats": rule}
    assert client.post(f"{AUDIT}/counted", data=sent).status_code == 303


def results(client: httpx.Client) -> None:
    assert "rows read" in page(client, f"{AUDIT}/results")


def start_audit(client: httpx.Client, file: Path) -> None:
    token = hidden(page(client, "/new-audit"), "csrf_token")
    client.post("/new-audit", data=token | {"name": "export"})
    with file.open("rb") as content:
        sent = client.post(f"{AUDIT}/files", data=token, files={"files": (file.name, content)})
    assert sent.status_code == 303
    page(client, f"{AUDIT}/files")


def command(workspace: Path) -> list[str | Path]:
    return [BIN / "ll144", "audit", workspace / "export" / "audit.toml", "--out", "report"]


def row(case: str, ours: str, other: str, result: str, target: str, met: bool) -> str:
    return f"| {case} | {ours} | {other} | {result} | {target}: {'met' if met else '**missed**'} |"


def first_page(workspace: Path, rounds: int) -> str:
    times, helps = [], []
    for _ in range(rounds):
        helps.append(once([BIN / "ll144", "--help"], workspace).seconds)
        start = time.perf_counter()
        with running(workspace):
            times.append(time.perf_counter() - start)
    ours, other = statistics.median(times), statistics.median(helps)
    compared = f"`--help`: {other:.2f} s", f"{ours / other:.1f}×"
    return row("The first page", f"{ours:.2f} s", *compared, "under 1 s", ours < 1)


def after_an_answer(case: str, workspace: Path, file: Path, rounds: int) -> str:
    warm, cold = [], []
    with running(workspace) as (client, _):
        start_audit(client, file)
        results(client)
        for turn in range(rounds):
            form, start = page(client, f"{AUDIT}/counted"), time.perf_counter()
            answer(client, form, ANSWERS[turn % len(ANSWERS)])
            results(client)
            warm.append(time.perf_counter() - start)
            cold.append(once(command(workspace), workspace).seconds)
    ours, other = statistics.median(warm), statistics.median(cold)
    compared = f"a cold audit: {other:.2f} s", f"{ours / other:.2f}×"
    return row(case, f"{ours:.2f} s", *compared, "under a third", 3 * ours < other)


def ten_million(workspace: Path, file: Path) -> Iterator[str]:
    """Upload it, visit every step, cancel once, change an answer, and lay out the summary."""
    with running(workspace) as (client, pid):
        start_audit(client, file)
        for step in ("columns", "questions", "tool", "results", "statements"):
            page(client, f"{AUDIT}/{step}")
        answer(client, page(client, f"{AUDIT}/counted"), "latest")
        busy = client.get(f"{AUDIT}/results").text
        job, start = re.search(r'action="(/jobs/\w+)"', busy)[1], time.perf_counter()
        client.post(job, data=hidden(busy, "csrf_token") | {"cancel": ""})
        while not client.get(job).json()["finished"]:
            pass
        stopping = time.perf_counter() - start
        client.post(job, data=hidden(busy, "csrf_token") | {"retry": ""})
        results(client)
        page(client, f"{AUDIT}/sign/check")
        peak = int(re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())[1]) / 1024
    other = 1024 * once(command(workspace), workspace).gib
    compared = f"the command: {other:.0f} MiB", f"{peak - other:+.0f} MiB"
    yield row("10M rows", f"{peak:.0f} MiB", *compared, "within 300 MiB", peak <= other + 300)
    yield f"| Cancel, on 10M rows | {stopping:.2f} s | | | |"


def main(folder: Path, rounds: int) -> None:
    def emptied() -> Path:
        shutil.rmtree(workspace := folder / "workspace", ignore_errors=True)
        return workspace

    print("| Case | The app | Compared with | Result | Target |\n|---|---|---|---|---|")
    for case, shape in (("CSV", ".csv"), ("workbook", ".xlsx")):
        file = data(folder, 100_000, shape=shape)
        title = f"Results after an answer, on a {case} of 100,000 rows"
        print(after_an_answer(title, emptied(), file, rounds), flush=True)
    print(first_page(folder / "workspace", rounds), flush=True)
    print(*ten_million(emptied(), data(folder, 10 * MILLION)), sep="\n")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--folder", type=Path, help="keep the data here for the next run")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        (folder := arguments.folder or Path(scratch)).mkdir(parents=True, exist_ok=True)
        main(folder.resolve(), arguments.rounds)
