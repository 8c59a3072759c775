import contextlib
import json
import re
import socket
import subprocess
import time
import uuid
from http.client import parse_headers
from urllib.parse import quote

import pytest
from openapi_spec_validator import validate
from servers import (
    COMMAND,
    OPENAPI,
    ROOT,
    check_against_openapi,
    eventually,
    now_ms,
    read_answers,
    reset,
)

UUID = "[0-9a-f]{8}-[0-9a-f]{4}-%s[0-9a-f]{3}-[89ab][0-9a-f]{3}-[0-9a-f]{12}"
SHAPES = {
    "druuid": r"\d{19,20}",
    "druuid form=base36": "[0-9a-z]{13}",
    "snowflake worker=7": r"\d{19}",
    "snowflake worker=7 form=shifted": r"-\d{18,19}",
    "instagram shard=5": r"\d{19}",
    "discord worker=1 process=2": r"\d{19}",
    "sonyflake machine=3": r"\d{17,19}",
    "tsid": "[0-9A-Z]{13}",
    "ticket": r"\d{1,3}",
    "ulid": "[0-9A-HJKMNP-TV-Z]{26}",
    "ulid form=bytes": "[0-9a-f]{32}",
    "ksuid": "[0-9A-Za-z]{27}",
    "objectid": "[0-9a-f]{24}",
    "xid": "[0-9a-v]{20}",
    "pushid": "[-0-9A-Z_a-z]{20}",
    "cuid": "c[0-9a-z]{24}",
    "cuid2": "[a-z][0-9a-z]{23}",
    "nanoid": "[-0-9A-Z_a-z]{21}",
    r'nanoid length=255 alphabet="\"\\"': r'["\\]{255}',
    "typeid prefix=user": "user_[0-7][0-9a-z]{25}",
    "uuid2 domain=0 local_id=1000": UUID % 2,
    **{f"uuid{version}": UUID % version for version in (1, 4, 6, 7)},
}

POST = b"POST /v1/ids/ids HTTP/1.1\r\nHost: a\r\n"
CHUNKED = POST + b"Transfer-Encoding: chunked\r\n\r\n"
CONTINUE = b"HTTP/1.1 100 Continue\r\n\r\n"


def exchange(server, request):
    with server.connect() as connection:
        connection.sendall(request)
        connection.shutdown(socket.SHUT_WR)
        return read_answers(connection)


def test_the_openapi_file_is_valid():
    validate(OPENAPI)


def test_every_kind_of_scheme_is_served(start):
    server = start("--state", "{state}", *(f"s{i}={spec}" for i, spec in enumerate(SHAPES))).ready()
    for index, (spec, shape) in enumerate(SHAPES.items()):
        ids = server.ids(200, f"s{index}") + server.get(f"/v1/ids/s{index}").json["ids"]
        assert len(set(ids)) == 201, spec
        assert all(re.fullmatch(shape, id) for id in ids), (spec, ids[0])


def test_a_full_batch_of_snowflakes_is_ordered_and_holds_the_time(start):
    server = start("ids=snowflake datacenter=1 worker=7").ready()
    before = now_ms()
    ids = [int(id) for id in server.ids(10000)]
    assert ids == sorted(set(ids))
    assert {id >> 12 & 1023 for id in ids} == {1 << 5 | 7}
    assert before <= (ids[0] >> 22) + 1288834974657 <= now_ms()


def test_ids_from_names(start):
    server = start("v3=uuid3 namespace=url", "v5=uuid5 namespace=dns").ready()
    for name in ["example.com", "a b&c/ü", ""]:
        for route, expected in [
            ("v3", uuid.uuid3(uuid.NAMESPACE_URL, name)),
            ("v5", uuid.uuid5(uuid.NAMESPACE_DNS, name)),
        ]:
            assert server.get(f"/v1/ids/{route}?name={quote(name)}").json["ids"] == [str(expected)]
    for query in ["", "?name=a&count=2", "?name=a&name=b", "?name=%4"]:
        assert server.get(f"/v1/ids/v5{query}").error == (400, "invalid")


def test_two_ticket_servers_take_turns_and_go_on_after_a_kill(start):
    def ticket_server(offset):
        spec = f"ids=ticket offset={offset} step=2"
        return start("--state", "{state}", spec, host=f"tickets{offset}").ready()

    odd, even = ticket_server(1), ticket_server(2)
    assert odd.ids(3) == ["1", "3", "5"]
    assert even.ids(3) == ["2", "4", "6"]
    assert odd.ready().ids() == ["7"]
    odd.kill()
    later = int(ticket_server(1).ids()[0])
    assert later > 7 and later % 2 == 1


def test_tickets_that_run_out_are_an_error(start):
    server = start("--state", "{state}", f"ids=ticket offset={2**62} step={2**62}")
    assert server.get("/v1/ids/ids?count=9").error == (500, "range")
    assert server.get("/readyz").error == (503, "range")


def test_inspect_matches_the_command(start):
    server = start("ids=ulid")
    example = "01ARZ3NDEKTSV4RRFFQ69G5FAV"
    best = server.get(f"/v1/inspect/{example}").json["matches"][0]
    assert (best["scheme"], best["unix_ms"]) == ("ulid", 1469922850259)
    for text in [example, "175928847299117063", f"urn:uuid:{uuid.uuid4()}", 'a"b\\c/ü+']:
        command = [COMMAND, "inspect", "--json", text]
        printed = subprocess.run(command, capture_output=True, check=False).stdout
        assert server.get(f"/v1/inspect/{quote(text, safe='')}").json == json.loads(printed)
    assert server.get("/v1/inspect/%00%ff%0a").json["matches"] == []
    assert server.get("/v1/inspect/%zz").error == (400, "invalid")


def test_inspect_finds_the_ids_of_the_vectors(start):
    server = start("ids=ulid")
    members = OPENAPI["components"]["schemas"]["Inspection"]["properties"]
    rows = json.loads((ROOT / "tests/vectors.json").read_text(encoding="utf-8"))["find"]
    for row in (row for row in rows if "spec" not in row):
        first = server.get(f"/v1/inspect/{quote(row['input'], safe='')}").json
        found = [first, *first.pop("others", [])]
        ids = [each for each in found if each["matches"]]
        assert [each["certain"] for each in ids] == [each["certain"] for each in row["matches"]]
        command = [COMMAND, "inspect", "--json", "--", row["input"]]
        printed = subprocess.run(command, capture_output=True, check=False).stdout
        assert found == [json.loads(line) for line in printed.splitlines()]
        assert all(set(each) <= set(members) for each in found)


def test_newer_schemes_and_forms(start, refusal):
    patterns = {"tid": "[2-7a-z]{13}", "xray": "1-[0-9a-f]{8}-[0-9a-f]{24}"}
    patterns |= {"ulid prefix=order": "order_[0-9A-Z]{26}", "uuid7 form=guid": "[0-9a-f]{32}"}
    patterns |= {"uuid4 form=base64url": "[-_0-9A-Za-z]{22}"}
    patterns |= {"instagram shard=1 form=shortcode": "[-_0-9A-Za-z]{11}"}
    server = start(*(f"s{number}={spec}" for number, spec in enumerate(patterns)))
    for number, pattern in enumerate(patterns.values()):
        ids = server.get(f"/v1/ids/s{number}?count=3000").json["ids"]
        assert len(set(ids)) == 3000
        assert all(re.fullmatch(pattern, each) for each in ids)
    assert "mastodon makes ids only through build" in refusal("ids=mastodon")


def test_wrong_parameters_routes_and_methods(start):
    server = start("ids=ulid")
    for count in ["0", "-1", "10001", "9" * 40, str(2**64 + 1)]:
        assert server.get(f"/v1/ids/ids?count={count}").error == (400, "range")
    for query in ["count=", "count=1.5", "count=1e3", "count=1&count=2", "cout=2", "name=a"]:
        assert server.get(f"/v1/ids/ids?{query}").error == (400, "invalid")
    for target in ["/", "/v1/ids/", "/v1/ids/id", "/v1/ids/ids/", "/v1/inspect/", "/healthz/x"]:
        assert server.get(target).error == (404, "not_found")
    assert server.get("/v1/ids/other").message.endswith("there are: ids")
    assert server.get("/v1/ids/ids", "DELETE").headers["Allow"] == "GET, POST"
    assert server.get("/metrics", "POST").error == (405, "bad_request")
    assert server.get("/v1/ids/ids", "POST", body="count=5").error == (413, "limit")
    assert server.get("/v1/ids/ids", "POST", body="{}").status == 200
    assert server.metric("ids_total", name="ids") == 1
    assert server.metric("errors_total", code="range") == 5


def test_malformed_and_oversized_requests_are_refused_and_closed(start):
    server = start("ids=ulid")
    line = b"POST /v1/ids/ids HTTP/1.1\r\n"
    head = line + b"Host: a\r\n"
    for request, status in [
        (line + b"\r\n", 400),
        (head + b"Host: b\r\n\r\n", 400),
        (head + b"Content-Length: 0\r\nContent-Length: 2\r\n\r\n{}", 400),
        (head + b"Content-Length: -1\r\n\r\n", 400),
        (head + b"Content-Length : 2\r\n\r\n{}", 400),
        (head + b"A: b\r\n folded\r\n\r\n", 400),
        (head + b"A: b\0\r\n\r\n", 400),
        (b"GET /\r\n", 400),
        (b"\x16\x03\x01\x02\x00", 400),
        (line + b"Host: a b\r\n\r\n", 400),
        (head + b"Expect: 100-continue, a-miracle\r\n\r\n", 417),
        (head + b"Expect: 100-continue\r\nContent-Length: 8193\r\n\r\n", 413),
        (head + b"Transfer-Encoding: gzip, chunked\r\n\r\n0\r\n\r\n", 501),
        (head + b"Transfer-Encoding: chunked, gzip\r\n\r\n0\r\n\r\n", 400),
        (head + b"Transfer-Encoding: gzip\r\n\r\n", 400),
        (head + b"Transfer-Encoding:\r\n\r\n", 400),
        (head + b"Transfer-Encoding: chunked\r\n" * 2 + b"\r\n0\r\n\r\n", 400),
        (head + b"Content-Length: 5\r\nTransfer-Encoding: chunked\r\n\r\n0\r\n\r\n", 400),
        (CHUNKED.replace(b"1.1", b"1.0") + b"0\r\n\r\n", 400),
        (CHUNKED + b"\r\n", 400),
        (CHUNKED + b"0x2\r\n{}\r\n0\r\n\r\n", 400),
        (CHUNKED + b"2\n{}\r\n0\r\n\r\n", 400),
        (CHUNKED + b"2;a\rb\r\n{}\r\n0\r\n\r\n", 400),
        (CHUNKED + b"1\r\n{}\r\n0\r\n\r\n", 400),
        (CHUNKED + b"0\r\nno colon\r\n\r\n", 400),
        (CHUNKED + b"10000000000000002\r\n{}\r\n0\r\n\r\n", 413),
        (CHUNKED + b'b\r\n{"count":5}\r\n0\r\n\r\n', 413),
        (CHUNKED + b"1\r\n{\r\n0\r\n\r\n", 413),
        (CHUNKED + b"1\r\n \r\n" * 2000, 413),
        (CHUNKED + b"0\r\nA: " + b"b" * 8192, 413),
        (head + b"Content-Length: 4\r\n\r\n{}{}", 413),
        (head + b"Content-Length: 99999999999999999999999\r\n\r\n", 413),
        (head + b"Content-Length: 1\r\n\r\n5", 413),
        (b"GET /" + b"a" * 8192, 414),
        (head + b"A: " + b"b" * 100_000, 431),
    ]:
        with server.connect() as connection:
            connection.sendall(request)
            [answer] = read_answers(connection)
        assert (answer.status, answer.headers["Connection"]) == (status, "close"), request[:80]
        check_against_openapi("POST", "/v1/ids/ids", answer)
    assert exchange(server, b"PRI * HTTP/2.0\r\n\r\n")[0].status == 505
    assert server.metric("ids_total", name="ids") == 0

    largest = (head + b"A: ").ljust(8188, b"b")
    assert exchange(server, largest + b"\r\n\r\n")[0].status == 200
    assert exchange(server, largest + b"b\r\n\r\n")[0].status == 431


def sized(body):
    return POST + b"Content-Length: %d\r\n\r\n" % len(body) + body


@pytest.mark.parametrize(
    "message",
    [
        pytest.param(sized(b"{}\n"), id="a newline after the object"),
        pytest.param(sized(b" \t{\r\n}\r\n"), id="white space everywhere"),
        pytest.param(sized(b"{}".center(8192)), id="the largest body"),
        pytest.param(CHUNKED + b"0\r\n\r\n", id="no chunks"),
        pytest.param(CHUNKED + b"2\r\n{}\r\n0\r\n\r\n\r\n", id="a chunk and an empty line"),
        pytest.param(
            POST + b'transfer-encoding: , Chunked\r\n\r\n01 ; a="b;\\"" ;c\r\n{\r\n'
            b"A\r\n         }\r\n000;d=e\r\nConnection: close\r\nContent-Length: 9\r\n\r\n",
            id="extensions and trailers",
        ),
        pytest.param(b"GET HTTP://A:1/v1/ids/ids HTTP/1.1\r\nHost: [::1]:1\r\n\r\n", id="a URL"),
        pytest.param(b"\r\n\r\nGET /v1/ids/ids HTTP/1.2\r\nHost:\r\n\r\n", id="a later version"),
    ],
)
def test_what_a_recipient_must_accept(start, message):
    server = start("ids=ulid")
    assert [answer.status for answer in exchange(server, message * 3)] == [200] * 3
    with server.connect() as connection:
        connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        step = 1 + len(message) // 200
        for at in range(0, len(message), step):
            connection.sendall(message[at : at + step])
            time.sleep(0.001)
        connection.shutdown(socket.SHUT_WR)
        assert [answer.status for answer in read_answers(connection)] == [200]


def test_a_client_that_expects_it_is_told_to_continue_once_and_in_its_turn(start):
    server = start("ids=snowflake worker=1")
    expecting = POST + b"Expect: 100-Continue\r\n"
    with server.connect() as connection, connection.makefile("rb") as stream:

        def read_ids():
            assert stream.readline() == b"HTTP/1.1 200 OK\r\n"
            return json.loads(stream.read(int(parse_headers(stream)["Content-Length"])))["ids"]

        for framing, body in [
            (b"Content-Length: 0", b""),
            (b"Content-Length: 2", b"{}"),
            (b"Transfer-Encoding: chunked", b"2\r\n{}\r\n0\r\n\r\n"),
        ]:
            connection.sendall(b"GET /v1/ids/ids?count=9000 HTTP/1.1\r\nHost: a\r\n\r\n")
            connection.sendall(expecting + framing + b"\r\n\r\n")
            assert len(read_ids()) == 9000
            assert stream.read(len(CONTINUE)) == CONTINUE
            connection.sendall(body[:1])
            server.get("/healthz")  # lets the server read that byte alone
            connection.sendall(body[1:])
            assert len(read_ids()) == 1


def test_expect_is_ignored_on_http_1_0(start):
    server = start("ids=ulid")
    with server.connect() as connection:
        connection.sendall(
            b"POST /v1/ids/ids HTTP/1.0\r\nExpect: 100-continue\r\nContent-Length: 2\r\n\r\n"
        )
        server.get("/healthz")  # lets the server read the head alone
        connection.sendall(b"{}")
        assert [answer.status for answer in read_answers(connection)] == [200]


def test_curl_streams_a_body(start):
    url = f"http://127.0.0.1:{start('ids=ulid').port()}/v1/ids/ids"
    command = ["curl", "-sv", "--noproxy", "*", "--expect100-timeout", "60", "-XPOST", "-T-", url]
    ran = subprocess.run(command, input="{}\n", capture_output=True, text=True, check=True)
    assert "< HTTP/1.1 100 Continue" in ran.stderr
    assert len(json.loads(ran.stdout)["ids"]) == 1


def test_keep_alive_and_pipelining_keep_the_order(start):
    server = start("ids=snowflake worker=1")
    counts = [1, 5000, 2, 9000, *range(1, 300)]
    requests = "".join(f"GET /v1/ids/ids?count={n} HTTP/1.1\r\nHost: a\r\n\r\n" for n in counts)
    batches = [answer.json["ids"] for answer in exchange(server, requests.encode())]
    assert [len(batch) for batch in batches] == counts
    ids = [int(id) for batch in batches for id in batch]
    assert ids == sorted(set(ids))


def test_when_connections_are_kept(start):
    server = start("ids=ulid")
    for request, answers in [
        (b"GET /healthz HTTP/1.0\r\n\r\n", 1),
        (b"GET /healthz HTTP/1.0\r\nConnection: Keep-Alive\r\n\r\n", 2),
        (b"GET http://a/healthz HTTP/1.1\nHost: a\n\n", 2),
        (b"GET /healthz HTTP/1.1\r\nHost: a\r\nconnection: TE, close\r\n\r\n", 1),
    ]:
        assert [answer.status for answer in exchange(server, request * 2)] == [200] * answers
    with server.connect() as connection:
        connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        for byte in b"HEAD /healthz HTTP/1.0\r\n\r\n":
            connection.send(bytes([byte]))
            time.sleep(0.002)
        assert re.fullmatch(rb"HTTP/1.1 200 OK\r\n(.+\r\n)+\r\n", connection.makefile("rb").read())


def test_the_connection_limit(start):
    server = start("--max-connections", "3", "ids=ulid")
    with contextlib.ExitStack() as stack:
        *_, extra = [stack.enter_context(server.connect()) for _ in range(4)]
        [answer] = read_answers(extra)
        assert answer.error == (503, "limit")
        check_against_openapi("GET", "/healthz", answer)
    eventually(lambda: server.get("/healthz").status == 200)


def test_idle_and_dribbling_clients_are_closed(start):
    server = start("--idle-timeout", "300ms", "ids=ulid")
    with server.connect() as idle:
        assert idle.recv(1) == b""
    with server.connect() as dribbling, pytest.raises(ConnectionError):
        for _ in range(600):
            dribbling.send(b"G")
            time.sleep(0.05)


def test_a_client_that_never_reads_holds_up_only_itself(start):
    server = start("ids=nanoid length=255")
    greedy = server.connect()
    greedy.sendall(b"GET /v1/ids/ids?count=10000 HTTP/1.1\r\nHost: a\r\n\r\n" * 500)
    assert len(server.ids(2)) == 2
    assert server.metric("ids_total", name="ids") < 200_000
    reset(greedy)
    eventually(lambda: server.metric("connections") == 1)
