"""Run by a fresh environment's Python, away from the checkout: is the package whole?

Any arguments are an emulator to run the command with.
"""

import json
import subprocess
import sys
import sysconfig
import uuid
from importlib import metadata
from pathlib import Path

import sortid
import sortid.testing

package = Path(sortid.__file__).parent
assert package.is_relative_to(sys.prefix), package
assert metadata.version("sortid") == sortid.__version__
for name in ("py.typed", "__init__.pyi", "_native.pyi", "django.py"):
    assert (package / name).is_file(), name

assert sortid.ulid.unix_ms("01ARZ3NDEKTSV4RRFFQ69G5FAV") == 1469922850259
assert sortid.scheme("uuid5 namespace=dns")("a") == uuid.uuid5(uuid.NAMESPACE_DNS, "a")
ids = sortid.uuid7.many(1000)
assert ids == sorted(set(ids))

command = Path(sysconfig.get_path("scripts"), "sortid.exe" if sys.platform == "win32" else "sortid")
assert command.read_bytes().startswith(b"\x7fELF") or sys.platform != "linux"


def run(*arguments):
    return subprocess.check_output([*sys.argv[1:], command, *arguments], text=True).strip()


made = run("gen", "ulid", "--at", "1700000000s")
assert sortid.ulid.unix_ms(made) == 1700000000000
report = json.loads(run("inspect", "--json", str(ids[0])))
assert int(report["matches"][0]["unix_ms"]) == sortid.uuid7.unix_ms(ids[0])
name = "Zoë 名前"
hashed = run("gen", "uuid5 namespace=dns", "--name", name)
assert hashed == str(uuid.uuid5(uuid.NAMESPACE_DNS, name))
