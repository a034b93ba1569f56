"""Hash everything that the manual's commands put out, to show that a change alters none of it.

    python -m tools.hash_outputs FOLDER [PAGE ...] > hashes.txt

Each page's `sh` blocks run in a new folder under FOLDER, once in English and once in Spanish. A
line is printed for every exit code, stream and written file. Run it before and after a change and
compare the two lists; FOLDER keeps the files and streams themselves. Give the same FOLDER both
times, since some messages name it.
"""

import hashlib
import re
import shlex
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
# The clock stands still, since a log of calls is dated.
PROGRAM = "import time; time.time = lambda: 1.78e9; from ll144.__main__ import start; start()"
PROGRESS_LINE = re.compile(rb"^.* \(\d+ s\)\n", re.MULTILINE)


def commands(page: Path) -> list[str]:
    blocks = re.findall(r"^```sh\n(.*?)^```", page.read_text("utf-8"), re.DOTALL | re.MULTILINE)
    return "".join(blocks).replace("\\\n", "").splitlines()


def sha256(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def hashes(page: Path, language: str, folder: Path) -> Iterator[str]:
    (root := folder / "files").mkdir(parents=True)
    here, seen = root, set()
    for number, line in enumerate(commands(page)):
        program, *arguments = shlex.split(line, comments=True)
        if program == "cd":
            here /= arguments[0]
            continue
        if program == "ll144":
            if arguments[0] in ("audit", "notice") and "--language" not in arguments:
                arguments += ["--language", language]
            command = [sys.executable, "-c", PROGRAM, *arguments]
        else:
            command = [program, *arguments]
        done = subprocess.run(command, cwd=here, stdin=subprocess.DEVNULL, capture_output=True)
        yield f"{page.name} ({language}): {line}"
        yield f"  exit {done.returncode}"
        for name, text in (
            ("stdout", done.stdout),
            ("stderr", PROGRESS_LINE.sub(b"", done.stderr)),
        ):
            (folder / f"{number}.{name}").write_bytes(text)
            yield f"  {sha256(text)} {name}"
        for path in sorted(root.rglob("*")):
            if path.is_file() and "__pycache__" not in path.parts:
                entry = f"  {sha256(path.read_bytes())} {path.relative_to(root).as_posix()}"
                if entry not in seen:
                    seen.add(entry)
                    yield entry
        if arguments[:1] == ["demo"] and language != "en":
            # The other commands take their language from the config.
            config = here / "ll144-demo" / "audit.toml"
            setting = f'[report]\nlanguage = "{language}"\n'.encode()
            config.write_bytes(config.read_bytes().replace(b"[report]\n", setting))


if __name__ == "__main__":
    out, *named = map(Path, sys.argv[1:])
    for page in named or [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]:
        for language in ("en", "es") if commands(page) else ():
            print(*hashes(page, language, out / f"{page.stem}-{language}"), sep="\n", flush=True)
