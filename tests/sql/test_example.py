"""examples/events, with the three packages built from this tree."""

import os
import re
from pathlib import Path

import pytest
from databases import ROOT, run

EXAMPLE = ROOT / "examples/events"


@pytest.fixture(scope="module")
def environment():
    run(ROOT / "tests/sql/install-example")
    work = Path(os.environ["SORTID_WORK"])
    return os.environ | {
        "PYTHONPATH": str(work / "python"),
        "NODE_PATH": f"{work}/node/node_modules:{EXAMPLE}/node_modules",
        "GEM_PATH": f"{work}/gems:",
    }


@pytest.mark.parametrize("spec", ["", "uuid7", "druuid form=shifted state={state}"])
def test_three_languages_write_one_table_and_read_the_same_rows(environment, tmp_path, spec):
    # A folder of state rules out the small chance that two programs make one druuid.
    output = run(EXAMPLE / "run", env=environment | {"SORTID_SPEC": spec.format(state=tmp_path)})
    lines = output.stdout.splitlines()
    assert lines[:3] == ["node wrote 1000", "python wrote 1000", "ruby wrote 1000"]
    assert lines[3] == "by cursor: all three read the same 3000 rows"
    assert (
        500 < int(re.fullmatch(r"by date: all three read the same (\d+) rows", lines[4])[1]) < 1500
    )
