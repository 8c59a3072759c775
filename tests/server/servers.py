"""Starts sortidd and talks to it. Every answer is checked against the OpenAPI file."""

import http.client
import json
import mmap
import os
import re
import socket
import struct
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path

import yaml
from openapi_schema_validator import OAS30Validator
from prometheus_client.parser import text_string_to_metric_families

ROOT = Path(__file__).resolve().parents[2]
WORK = Path(os.environ["SORTID_WORK"])
SHARE = ROOT / "csrc/server/share"
RELEASE = WORK / "cmake/server/sortidd"
SANITIZED = WORK / "cmake/server-sanitized/sortidd"
COMMAND = WORK / "venv/sortid/bin/sortid"
OPENAPI = yaml.safe_load((SHARE / "openapi.yaml").read_text())
PATIENCE = 60


def eventually(check, what="a condition"):
    deadline = time.monotonic() + PATIENCE
    while not (result := check()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.03)
    return result


def now_ms():
    return time.time_ns() // 1_000_000


@dataclass
class Answer:
    status: int
    headers: http.client.HTTPMessage
    body: bytes

    @classmethod
    def of(cls, response):
        return cls(response.status, response.headers, response.read())

    @property
    def json(self):
        return json.loads(self.body)

    @property
    def error(self):
        return self.status, self.json["error"]["code"]

    @property
    def message(self):
        return self.json["error"]["message"]


def check_against_openapi(method, target, answer):
    path = target.partition("?")[0]
    described = {"content": OPENAPI["components"]["responses"]["NotFound"]["content"]}
    for template, item in OPENAPI["paths"].items():
        if re.fullmatch(re.sub(r"\{\w+\}", "[^/]+", template), path) and method.lower() in item:
            described = item[method.lower()]["responses"][str(answer.status)]
            break
    else:
        assert answer.status in (401, 404, 405), f"{method} {path} is not in the OpenAPI file"
    if "$ref" in described:
        described = OPENAPI["components"]["responses"][described["$ref"].rpartition("/")[2]]
    for name, header in described.get("headers", {}).items():
        value = answer.headers[name]
        OAS30Validator(header["schema"]).validate(int(value) if value.isdigit() else value)
    kind = answer.headers.get_content_type()
    schema = {**described["content"][kind]["schema"], "components": OPENAPI["components"]}
    OAS30Validator(schema).validate(answer.json if "json" in kind else answer.body.decode())


class Faults:
    """Steers faults.c in the processes that get its environment."""

    def __init__(self, path):
        with path.open("a+b") as file:
            file.truncate(32)
            self.memory = mmap.mmap(file.fileno(), 32)
        self.words = memoryview(self.memory).cast("q")
        self.environment = {"LD_PRELOAD": str(WORK / "server/faults.so"), "FAULTS_FILE": str(path)}

    def shift_clock(self, seconds):
        self.words[0] = round(seconds * 1000)

    def stall_disk(self, stalled):
        self.words[1] = stalled

    def answer_lookups(self) -> None:
        self.words[3] = True

    @property
    def stalled_syncs(self):
        return self.words[2]


class Server:
    def __init__(self, folder, *arguments, program=SANITIZED, env=None, clock=0, listen=True):
        folder.mkdir(parents=True, exist_ok=True)
        self.state = folder / "state"
        self.log_path = folder / f"log-{time.monotonic_ns()}"
        self.faults = Faults(folder / "faults")
        self.faults.shift_clock(clock)
        inherited = {k: v for k, v in os.environ.items() if not k.startswith(("PG", "SORTIDD_"))}
        self.environment = {
            **inherited,
            **self.faults.environment,
            "SORTID_STATE_DIR": str(folder / "default-state"),
            "ASAN_OPTIONS": "verify_asan_link_order=0:exitcode=99",
            "UBSAN_OPTIONS": "exitcode=99",
            **(env or {}),
        }
        command = [program, *(["--listen", "127.0.0.1:0"] if listen else []), *arguments]
        with self.log_path.open("w") as log:
            self.process = subprocess.Popen(
                [str(word).replace("{state}", str(self.state)) for word in command],
                env={k: v for k, v in self.environment.items() if v is not None},
                stdout=log,
                stderr=log,
            )

    @property
    def log(self):
        return self.log_path.read_text()

    def logged(self, pattern):
        def search():
            has_exited = self.process.poll() is not None
            found = re.search(pattern, self.log)
            assert found or not has_exited, self.log
            return found

        return eventually(search, f"{pattern!r} in {self.log_path}")

    def port(self, protocol="http"):
        return int(self.logged(rf"listening on {protocol}://\S+:(\d+)\n")[1])

    def connect(self, protocol="http"):
        return socket.create_connection(("127.0.0.1", self.port(protocol)), PATIENCE)

    def client(self):
        return http.client.HTTPConnection("127.0.0.1", self.port(), timeout=PATIENCE)

    def get(self, target, method="GET", token=None, **options):
        if token is not None:
            options["headers"] = {"Authorization": f"Bearer {token}"}
        client = self.client()
        try:
            client.request(method, target, **options)
            answer = Answer.of(client.getresponse())
        finally:
            client.close()
        check_against_openapi(method, target, answer)
        return answer

    def ids(self, count=1, name="ids"):
        answer = self.get(f"/v1/ids/{name}?count={count}", "POST")
        assert answer.status == 200, answer.body
        assert len(answer.json["ids"]) == count
        return answer.json["ids"]

    def is_ready(self):
        return self.get("/readyz").status == 200

    def ready(self):
        eventually(self.is_ready, f"readiness; see {self.log_path}")
        return self

    def metric(self, metric, /, **labels):
        families = text_string_to_metric_families(self.get("/metrics").body.decode())
        samples = [sample for family in families for sample in family.samples]
        [value] = [s.value for s in samples if s.name == f"sortidd_{metric}" and s.labels == labels]
        return value

    def send_signal(self, number: int) -> None:
        self.process.send_signal(number)

    def exit_status(self):
        return self.process.wait(PATIENCE)

    def stop(self):
        self.process.terminate()
        assert self.exit_status() == 0, self.log

    def kill(self):
        self.process.kill()
        self.process.wait()


def read_answers(connection):
    """All the answers that come before the server closes the connection."""
    answers = []
    with connection.makefile("rb") as stream:
        while line := stream.readline():
            headers = http.client.parse_headers(stream)
            body = stream.read(int(headers["Content-Length"]))
            answers.append(Answer(int(line.split()[1]), headers, body))
    return answers


def reset(connection):
    connection.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
    connection.close()
