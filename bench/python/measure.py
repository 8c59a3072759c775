"""Timing and the rows that bench/run reads."""

import sys
from collections.abc import Callable
from importlib.metadata import version
from timeit import Timer

Trial = Callable[[], float]
UNROLLED = 20


def is_wanted(case: str) -> bool:
    wanted = len(sys.argv) == 1 or any(word in case for word in sys.argv[1:])
    if wanted:
        print(f"python: {case}", file=sys.stderr)
    return wanted


def calls_of(call: str, setup: str, ids_per_call: int = 1) -> Trial:
    """Nanoseconds per id over about 2 ms of calls. Each result is stored, then freed."""
    timer = Timer("\n".join(f"result = {call.format(n=n)}" for n in range(UNROLLED)), setup)
    loops = max(1, int(0.002 / min(timer.repeat(5, 5)) * 5))
    return lambda: timer.timeit(loops) * 1e9 / (loops * UNROLLED * ids_per_call)


def best_of(rounds: int, *trials: Trial) -> list[float]:
    """Each trial's lowest result. They take turns, so that a busy spell hits all alike."""
    results = [[trial() for trial in trials] for _ in range(rounds)]
    return [min(column) for column in zip(*results, strict=True)]


def with_version(package: str) -> str:
    return f"{package} {version(package)}"


def report(
    case: str, unit: str, ours: float, peer: str, theirs: float, target: float | None
) -> None:
    ratio = ours / theirs if unit.startswith("ids/") else theirs / ours
    cells = [
        "Python",
        case,
        unit,
        f"{ours:.1f}",
        peer,
        f"{theirs:.1f}",
        f"{ratio:.2f}",
        target or "-",
    ]
    print(*cells, sep="\t", flush=True)
