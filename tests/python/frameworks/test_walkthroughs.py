"""Follows the two walkthroughs of docs/python-frameworks.md, each from an empty folder."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from support import ROOT, run_python

import sortid

PAGE = (ROOT / "docs/python-frameworks.md").read_text(encoding="utf-8")
# The test has the packages already, and calls the application without a server.
LEFT_OUT = re.compile(r"^(pip install|uvicorn|python manage.py runserver).*", re.MULTILINE)

DJANGO_CLIENT = """
import django, django.test
django.setup()

def call(method, path, body=""):
    client = django.test.Client(HTTP_HOST="localhost")
    response = client.generic(method, path, body, "application/json")
    return response.status_code, response.json()
"""
FASTAPI_CLIENT = """
import asyncio, json
from asgiref.testing import ApplicationCommunicator
from app import app

async def exchange(method, path, body):
    scope = {"type": "http", "method": method, "path": path, "query_string": b""}
    scope["headers"] = [(b"content-type", b"application/json")]
    server = ApplicationCommunicator(app, scope)
    await server.send_input({"type": "http.request", "body": body.encode()})
    start, content = await server.receive_output(60), await server.receive_output(60)
    return start["status"], json.loads(content["body"])

def call(method, path, body=""):
    return asyncio.run(exchange(method, path, body))
"""
REQUESTS = """
import json, sys
path, body = sys.argv[1:]
added = call("POST", path, body)
print(json.dumps([added, call("GET", f"{path}/{added[1]['id']}"), call("GET", f"{path}/junk")[0]]))
"""


def follow(section: str, folder: Path) -> None:
    environment = {**os.environ, "PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}"}
    environment.pop("DJANGO_SETTINGS_MODULE", None)  # that of another test's project
    for language, code in re.findall(r"^```(py|sh)\n(.*?)^```", section, re.MULTILINE | re.DOTALL):
        if language == "sh":
            command = ["sh", "-ec", LEFT_OUT.sub("", code)]
            subprocess.run(command, cwd=folder, env=environment, check=True)
        else:
            name = code.split()[1]
            with (folder / name).open("a" if name.endswith("settings.py") else "w") as file:
                file.write(code)


@pytest.mark.parametrize(
    ("framework", "client"),
    [("Django REST framework", DJANGO_CLIENT), ("FastAPI", FASTAPI_CLIENT)],
    ids=["django", "fastapi"],
)
def test_a_walkthrough_ends_with_a_working_key(framework: str, client: str, tmp_path: Path) -> None:
    section = PAGE.split(f"\n## Start with {framework}\n")[1].split("\n## ")[0]
    follow(section, tmp_path)
    ((path, body, shown),) = re.findall(r"curl localhost:8000(\S+) .* -d '(.*)'\n(.*)", section)
    printed = run_python(
        client + REQUESTS, path, body, cwd=tmp_path, DJANGO_SETTINGS_MODULE="config.settings"
    )

    (status, order), found, malformed = json.loads(printed)
    assert status == 201
    assert sortid.scheme("typeid prefix=order").is_valid(order["id"])
    assert order == {**json.loads(shown), "id": order["id"]}
    assert found == [200, order]
    assert f"a malformed id gets {malformed}." in section
