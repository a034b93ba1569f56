"""The process behind the `ll144` command and `python -m ll144`."""

import gc
import sys

from ll144.cli import main
from ll144.cli.stream_guard import guarding_streams


def start() -> None:
    # The libraries make a million objects that live to the end. Searching them for garbage, while
    # they load and again on exit, takes a quarter of a small audit's time.
    gc.set_threshold(500_000, 50, 50)
    # The reader waits its turn after every array operation while those libraries load beside it.
    sys.setswitchinterval(0.0005)
    try:
        with guarding_streams():
            main(prog_name="ll144")
    finally:
        gc.freeze()


if __name__ == "__main__":
    start()
