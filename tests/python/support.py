import itertools
import os
import subprocess
import sys
import textwrap
import time
from datetime import datetime, timedelta, timezone
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
UTC = timezone.utc
UNIX_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)

# Published examples: the ULID specification, RFC 9562 and Druuid's README.
ULID = "01ARZ3NDEKTSV4RRFFQ69G5FAV"
ULID_MS = 1469922850259
UUID7 = "017f22e2-79b0-7cc3-98c4-dc0c0c07398f"
UUID7_MS = 1645557742000
DRUUID = 11142943683383068069
DRUUID_MS = 1328342400000


def moment(unix_ms):
    return UNIX_EPOCH + timedelta(milliseconds=unix_ms)


def run_python(source, *arguments, cwd=None, **environment):
    """Runs source in a new interpreter and returns what it printed."""
    done = subprocess.run(
        [sys.executable, "-c", textwrap.dedent(source), *arguments],
        capture_output=True,
        text=True,
        timeout=300,
        cwd=cwd,
        env={**os.environ, **environment},
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def run_page(name, set_up="", cwd=None):
    """Runs a page's pycon blocks as one doctest, in a new interpreter."""
    runner = """
        import doctest, pathlib, re, sys
        exec(sys.argv[2], {})
        page = pathlib.Path(sys.argv[1]).read_text(encoding="utf-8")
        assert "```python" not in page, "only pycon blocks are run"
        session = "\\n".join(re.findall(r"```pycon\\n(.*?)```", page, re.DOTALL))
        test = doctest.DocTestParser().get_doctest(session, {"__name__": "example"}, "", None, 0)
        result = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(test)
        assert result.attempted > 10 and not result.failed
    """
    run_python(runner, str(ROOT / "docs" / name), set_up, cwd=cwd)


_epochs = itertools.count()


def lease_spec(worker="lease"):
    """Four workers, in an id space that no other test uses."""
    epoch = f"2024-01-01T00:00:00.{next(_epochs):03}Z"
    return f"snowflake epoch={epoch} layout=timestamp:41,worker:2,sequence:12 worker={worker}"


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not (result := condition()):
        assert time.monotonic() < deadline, "it did not happen within a minute"
        time.sleep(0.02)
    return result
