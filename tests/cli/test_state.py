import re
import subprocess
from pathlib import Path

import pytest
from support import COMMAND, ROOT, ok, refused, run

SPEC = "snowflake worker=7"


def test_an_empty_folder():
    assert ok("state", ".").out == "0 state files in .\n"


def test_listing():
    ok(SPEC)
    ok("ticket name=orders", "-n", "5")
    listing = ok("state").out
    assert listing.startswith("2 state files in ")
    assert re.search(rf"live, not in use\n +spec +{SPEC}\n +last id +20\d\d-", listing)
    assert re.search(r"ticket, not in use\n +spec +ticket name=orders\n +last id +5\n", listing)


@pytest.mark.plain
def test_a_lease():
    library = Path(COMMAND).parent / "libsortid.a"
    source = Path(__file__).with_name("grant_lease.c")
    ok(f"-I{ROOT}/csrc/include", source, library, "-pthread", "-o", "grant", program=["cc"])
    ok("snowflake worker=lease", program=["./grant"])
    lease = ok("state").out
    assert re.search(r"kind +lease", lease)
    assert re.search(r"floor +2023-11-14T22:13:20.000Z .*\n +ceiling +2023-11-14T22:14:20", lease)


def test_many_files():
    for worker in range(20):
        ok(f"snowflake worker={worker}")
    assert sorted(map(int, re.findall(r"worker=(\d+)", ok("state").out))) == list(range(20))


def test_a_damaged_file_is_listed_and_fails_the_command():
    ok(SPEC)
    (file,) = Path("state").iterdir()
    file.write_bytes(file.read_bytes()[:10])
    result = run("state")
    assert (result.status, "damaged" in result.out) == (1, True)


def test_a_file_that_cannot_be_read_is_not_called_damaged():
    ok(SPEC)
    (file,) = Path("state").iterdir()
    file.unlink()
    file.symlink_to(file.name)
    result = run("state")
    assert (result.status, "cannot be read" in result.out) == (1, True)
    assert "damaged" not in result.out + result.err


@pytest.mark.plain
def test_reset_recovers_from_a_clock_that_ran_ahead():
    ok(SPEC, program=["faketime", "-f", "+400d", COMMAND])
    refused(1, "clock", SPEC)
    assert "ahead of the clock" in ok("state").out
    result = run("state", "--reset", SPEC)
    assert (result.status, "may repeat" in result.err) == (0, True)
    assert int(ok(SPEC).out) >> 12 & 31 == 7


def test_reset_in_a_named_folder():
    folder = Path('my "ids"')
    ok(SPEC, SORTID_STATE_DIR=str(folder.absolute()))
    assert run("state", folder, "--reset", SPEC).status == 0
    assert list(folder.iterdir()) == []


def test_reset_refuses_a_file_in_use():
    with subprocess.Popen([COMMAND, SPEC, "-n", "1e15"], stdout=subprocess.PIPE) as user:
        assert user.stdout.readline()
        assert "live, in use" in ok("state").out
        refused(1, "in use", "state", "--reset", SPEC)
    assert ok("state").out.startswith("1 state file in")


def test_reset_refuses_a_scheme_without_state():
    result = run("state", "--reset", "ulid")
    assert (result.status != 0, result.out) == (True, "")
