"""Re-ranks a list toward target group shares: DetGreedy (Geyik, Ambler and Kenthapadi, 2019)."""

from collections import deque
from collections.abc import Sequence

# A share times a depth that should be whole may miss by a rounding error.
_TOLERANCE = 1e-9


def det_greedy(groups: Sequence[int], shares: Sequence[float], depth: int) -> list[int]:
    """The positions to fill the first `depth` places from, given each position's group.

    Each place goes to the best person of a group that has fallen under ⌊share × place⌋, or else
    of one that is under ⌈share × place⌉. Where those groups have run out, it goes to the best
    person left.
    """
    waiting: dict[int, deque[int]] = {}
    for position, group in enumerate(groups):
        waiting.setdefault(group, deque()).append(position)
    placed = dict.fromkeys(waiting, 0)
    chosen = []
    for place in range(1, min(depth, len(groups)) + 1):
        short = [g for g in waiting if placed[g] + 1 <= shares[g] * place + _TOLERANCE]
        eligible = short or [g for g in waiting if placed[g] < shares[g] * place - _TOLERANCE]
        group = min(eligible or waiting, key=lambda g: waiting[g][0])
        chosen.append(waiting[group].popleft())
        placed[group] += 1
        if not waiting[group]:
            del waiting[group]
    return chosen
