"""Runs the project in matrix/, which needs settings and so a process of its own."""

import os
import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).parent


def test_an_id_field_behaves_like_a_uuid_field():
    run = subprocess.run(
        [sys.executable, "-m", "django", "test", "--settings=settings", "--noinput"],
        cwd=HERE / "matrix",
        env={
            "MATRIX_DATABASES": "postgresql",
            **os.environ,
            "PYTHONPATH": os.pathsep.join([str(HERE), *sys.path]),
        },
        capture_output=True,
        text=True,
    )
    assert run.returncode == 0, run.stderr
    assert "Ran 0 tests" not in run.stderr
