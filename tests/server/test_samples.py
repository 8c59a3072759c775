"""Runs what the manual and the sample deployments show, with this test's addresses and folders."""

import json
import re
import shlex
import shutil
import subprocess

import pytest
import yaml
from servers import COMMAND, RELEASE, ROOT, SHARE
from test_leases import RECORD

pytestmark = pytest.mark.xdist_group("postgresql-access")


def localise(words, store):
    pattern = r"/var/lib/sortid|/run/sortid"
    words = [re.sub(pattern, "{state}", word) for word in words]
    return [store.url() if word.startswith("postgresql://") else word for word in words]


def without_times(text):
    return re.sub(r"\d{19}", "ID", text)


@pytest.mark.parametrize("page", ["server.md", "leases.md", "containers.md"])
def test_the_manuals_sessions(start, postgresql, page):
    blocks = re.findall(r"```console\n(.*?)```", (ROOT / "docs" / page).read_text(), re.DOTALL)
    steps = re.findall(r"^\$ (.*)\n([^$]*)", "".join(blocks), re.MULTILINE)
    assert len(steps) >= 2
    for command, shown in steps:
        program, *words = shlex.split(command.removesuffix(" &"))
        if program == "sortidd":
            server = start(*localise(words, postgresql), program=RELEASE).ready()
        else:
            words = [word.replace(":7608", f":{server.port()}") for word in words]
            printed = subprocess.check_output([program, "-s", "--noproxy", "*", *words], text=True)
            assert without_times(printed) == without_times(shown.strip())


def test_the_manual_shows_the_stored_record():
    shown = (ROOT / "docs/leases.md").read_text().split("```json")[1].split("```")[0]
    assert json.loads(shown) == RECORD


def test_the_systemd_units_command(start, postgresql):
    line = re.search("^ExecStart=(.*)", (SHARE / "sortidd.service").read_text(), re.MULTILINE)[1]
    words = localise(shlex.split(line)[1:], postgresql)
    assert start(*words, env={"SORTIDD_LEASE": postgresql.url()}).ready().ids()


@pytest.mark.parametrize("folder", ["usr/bin", "usr/local/bin"], ids=["Debian", "cmake --install"])
def test_systemd_finds_the_units_program(tmp_path, folder):
    units = tmp_path / "etc/systemd/system"
    for place, file in [(tmp_path / folder, RELEASE), (units, SHARE / "sortidd.service")]:
        place.mkdir(parents=True)
        shutil.copy(file, place)
    (units / "sysinit.target").write_text("[Unit]\n")
    command = ["systemd-analyze", "verify", f"--root={tmp_path}", "sortidd.service"]
    verified = subprocess.run(command, capture_output=True, text=True, check=False)
    assert (verified.returncode, verified.stderr) == (0, "")


def test_the_sidecars_command_and_probes(start, postgresql, tmp_path):
    pod = yaml.safe_load((SHARE / "sidecar.yaml").read_text())["spec"]["template"]["spec"]
    [sidecar], [application] = pod["initContainers"], pod["containers"]
    (tmp_path / "token").write_text("a-token-for-this-test")
    words = [
        word.replace("/etc/sortidd", str(tmp_path)).replace(":7608", ":0")
        for word in localise(sidecar["command"][1:], postgresql)
    ]
    server = start(*words, listen=False, env={sidecar["env"][0]["name"]: postgresql.url()}).ready()
    for probe in ("startupProbe", "readinessProbe", "livenessProbe"):
        assert server.get(sidecar[probe]["httpGet"]["path"]).status == 200
    spec = application["env"][0]["value"].replace("/run/sortid", str(server.state))
    id = int(subprocess.check_output([COMMAND, "gen", spec]))
    # Its datacenter is fixed, and is not that of a plain `snowflake worker=7`.
    assert id >> 17 & 31 != 0
    assert "datacenter=lease" not in spec
