"""Prints the rows of bench/cli/run. Usage: measure.py COMMAND FIRST_RELEASE

Times are the least of several rounds, from start to exit, with the output sent to /dev/null.
Against the first release, they are those of the round with the median ratio.
The inputs are in the page cache, and every line of them holds an id.
"""

import json
import os
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

COMMAND, FIRST_RELEASE = sys.argv[1:]
MEGABYTE = 10**6
WANTED_SPEED = 200


def row(
    case: str, unit: str, ours: float, peer: str, theirs: float, ratio: float, target: str
) -> None:
    cells = ["command", case, unit, f"{ours:.1f}", peer, f"{theirs:.1f}", f"{ratio:.2f}", target]
    print(*cells, sep="\t", flush=True)


def output(*command: str) -> str:
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


def seconds(*command: str) -> float:
    start = time.perf_counter()
    subprocess.run(command, stdout=subprocess.DEVNULL, check=True)
    return time.perf_counter() - start


def peak_kibibytes(*command: str) -> int:
    """The least of three, since address randomisation moves the peak by a few pages."""
    timed = ["/usr/bin/time", "-f", "%M", *command]
    return min(
        int(
            subprocess.run(
                timed, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, check=True
            ).stderr
        )
        for _ in range(3)
    )


def measure_gen() -> None:
    peer = "ksuid " + output("dpkg-query", "-W", "-f", "${Version}", "ksuid").split("-")[0]
    cases = {"gen ksuid": "40", "gen ulid": "40", "ksuid": "-"}
    best = dict.fromkeys([peer, *cases], float("inf"))
    for _ in range(4):
        best[peer] = min(best[peer], seconds("/usr/bin/ksuid", "-n", "1000000"))
        for case in [*cases] * 4:
            best[case] = min(best[case], seconds(COMMAND, *case.split(), "-n", "1000000"))
    for case, target in cases.items():
        ours, theirs = best[case] * 1000, best[peer] * 1000
        row(f"{case} -n 1000000", "ms", ours, peer, theirs, theirs / ours, target)


def log_line(id_: str, chance: random.Random) -> str:
    return (
        f"2026-03-04T09:{chance.randrange(60):02}:{chance.randrange(60):02}.120Z INFO  "
        f"checkout.PaymentController request_id={id_} method=POST "
        f"path=/v2/orders/{chance.randrange(10**6)} status=200 took={chance.randrange(900)}ms\n"
    )


def other_log_line(id_: str, chance: random.Random) -> str:
    """A key that does not end in "id" takes longer to judge."""
    return log_line(id_, chance).replace("request_id=", "request=")


def syslog_line(id_: str, chance: random.Random) -> str:
    event = chance.choice(["created order", "shipped parcel", "retrying job", "cache miss for"])
    return (
        f"Mar  4 09:{chance.randrange(60):02}:{chance.randrange(60):02} web-1 "
        f"shop[{chance.randrange(30000)}]: {event} {id_} after {chance.randrange(900)} ms\n"
    )


def access_line(id_: str, chance: random.Random) -> str:
    return (
        f"10.0.3.{chance.randrange(255)} - - [04/Mar/2026:09:{chance.randrange(60):02}:00 +0000] "
        f'"GET /api/v2/orders/{id_}?expand=items HTTP/1.1" 200 {chance.randrange(9000)} '
        '"https://shop.example.com/account/orders" "Mozilla/5.0 (X11; Linux x86_64) '
        'AppleWebKit/537.36 (KHTML, like Gecko) Chrome/120.0.0.0 Safari/537.36"\n'
    )


def json_line(id_: str, chance: random.Random) -> str:
    event = {"time": "2026-03-04T09:30:00.120Z", "level": "info", "request_id": id_}
    event["message"] = f"charged card ending in {chance.randrange(10**4)} for the order"
    return json.dumps({**event, "http": {"status": 200, "took": chance.random()}}) + "\n"


def csv_line(id_: str, chance: random.Random) -> str:
    return f'{id_},"Depot {chance.randrange(99)}, east",{chance.randrange(10**5) / 100},paid,EUR\n'


def write_input(
    path: Path, spec: str, line: Callable[[str, random.Random], str], megabytes: int
) -> None:
    chance = random.Random(1)
    ids = output(COMMAND, spec, "-n", "20000").split()
    block = "".join(line(id_, chance) for id_ in ids).encode()
    with path.open("wb") as file:
        file.write(b"id,site,total,state,currency\n" if line is csv_line else b"")
        while file.tell() < megabytes * MEGABYTE:
            file.write(block)


def measure_annotate(path: Path) -> None:
    # Two commands that take turns would otherwise each keep to a core, and cores differ in speed.
    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    for case, spec, line, options in [
        ("log of ULIDs", "ulid", log_line, []),
        ("log of KSUIDs", "ksuid", log_line, []),
        ("log of KSUIDs, after other keys", "ksuid", other_log_line, []),
        ("log of druuids", "druuid", log_line, ["--scheme", "druuid"]),
        ("syslog of Snowflakes", "snowflake worker=1", syslog_line, ["--scheme", "snowflake"]),
        ("access log of UUIDs", "uuid7", access_line, []),
        ("JSON Lines of UUIDs", "uuid7", json_line, []),
        ("CSV of ULIDs", "ulid", csv_line, ["--column", "id"]),
        ("CSV of druuids", "druuid", csv_line, ["--column", "id", "--scheme", "druuid"]),
    ]:
        command = [COMMAND, "annotate", str(path), *options]
        write_input(path, spec, line, 1)
        marked = output(*command)
        if len(marked) - path.stat().st_size < 20000 * len("2026-03-04T09:30:00.120Z"):
            sys.exit(f"{case}: ids were left without a time")
        write_input(path, spec, line, 10)
        rounds = [(seconds(*command), seconds(FIRST_RELEASE, *command[1:])) for _ in range(81)]
        rounds.sort(key=lambda pair: pair[0] / pair[1])
        ours, theirs = (path.stat().st_size / MEGABYTE / each for each in rounds[len(rounds) // 2])
        row(f"annotate, {case}", "MB/s", ours, "the first release", theirs, ours / theirs, "0.9")
        write_input(path, spec, line, 100)
        speed = path.stat().st_size / MEGABYTE / min(seconds(*command) for _ in range(5))
        row(f"annotate, {case}", "MB/s", speed, "goal", WANTED_SPEED, speed / WANTED_SPEED, "1")


def measure_memory(path: Path) -> None:
    """The ratio is 1 where memory does not grow; the target allows for a few pages."""
    peaks = []
    for megabytes in (100, 1000):
        write_input(path, "ulid", log_line, megabytes)
        peaks.append(peak_kibibytes(COMMAND, "annotate", str(path)))
    small, large = peaks
    row("annotate, memory for 1 GB", "KiB", large, "itself for 100 MB", small, small / large, "0.9")
    small, large = (peak_kibibytes(COMMAND, "ulid", "-n", count) for count in ("1e6", "1e8"))
    row("gen, memory for 1e8 ids", "KiB", large, "itself for 1e6", small, small / large, "0.9")


with tempfile.TemporaryDirectory() as folder:
    print("measuring the command", file=sys.stderr)
    measure_gen()
    measure_annotate(Path(folder, "input"))
    measure_memory(Path(folder, "input"))
