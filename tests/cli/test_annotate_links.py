"""The time of an id in a link comes after the link."""

import json

import pytest
from support import DISCORD, DISCORD_TIME, ULID, ULID_TIME, UUID7, UUID7_TIME, ok, run

# ^ is where the time belongs.
LINKS = [
    "GET https://a.example/orders/ID/items?page=2#top^ 200",
    "see https://a.example/ID^.",
    "(see https://a.example/ID/x^), then",
    "https://a.example/wiki/ID_(draft)^, then",
    "https://a.example/?a[]=1&b[0]=ID&c={x}^ done",
    "https://a.example/?ids=[1,ID]&b^",
    "https://ID.a.example/é/x^ done",
    "mailto:reply+ID@a.example?subject=x^ and //a.example/ID/x^",
    "next=https%3A%2F%2Fa.example%2FID%2Fx^ done",
    "s3://bucket/ID.json^ and a.example/ID/x^",
    "'https://a.example/ID/x^' and `https://a.example/ID/x^`",
    "[the order](https://a.example/ID/x)^ and [b](/orders/ID/x 'A title')^.",
    "[ID^](https://a.example/x) ![a](<https://a.example/ID/x>)^",
    "<https://a.example/ID/x>^ and <https://a.example/ID/x|the order>^",
    '<a href="https://a.example/ID/x" title="a > b">^text</a>',
    "<img alt=x SRC='ID.png'/>^ <a href=https://a.example/ID/x>^",
    '<meta content="https://a.example/ID/x">^',
    'level=info url="https://a.example/ID/x"^ a->b',
    "<@ID>^ <@&ID>^ <#ID>^ <:name:ID>^ <ID^> @ID^",
    "api.a.example:8443/orders/ID/x^ localhost:3000/ID/x^ 10.0.0.1/ID/x^ a.example?id=ID&x=1^",
    "job:12/ID^/x v1.2/ID^/x why?ID^",
    '<img src=/o/ID.png>^ <img srcset="/a/ID.png 2x, /b/ID.png 3x">^^',
    "[a](https://a.example/ID (title))^",
    "url(https://a.example/ID.png)^ url('/ID.png')^",
    "\x1b]8;;https://a.example/ID\x07^text \x1b]8;;https://a.example/ID\x1b\\^text",
    "[main]: https://a.example/ID^ failed",
    "[ERROR]: https://a.example/ID^ (timeout)",
    "[12:00:01]: https://a.example/ID^",
    "shop[1]: https://a.example/ID^",
    "https://a.example/x ID^ /orders/ID^/items logs/app.d/ID^/x",
]


def filled(template):
    return template.replace("ID", ULID).replace("^", ""), template.replace("ID", ULID).replace(
        "^", f" [{ULID_TIME}]"
    )


def test_links_in_text():
    texts, expected = zip(*map(filled, LINKS), strict=True)
    assert ok("annotate", stdin="\n".join(texts)).lines == list(expected)


@pytest.mark.parametrize(
    "escapes",
    [{}, {"/": "\\/"}, {sign: f"\\u{ord(sign):04x}" for sign in "<>&='"}],
    ids=["as Python writes", "as PHP writes", "as Gson writes"],
)
def test_links_in_json_strings(escapes):
    def line(text):
        return json.dumps({"m": f"a\n{text}\nb"}).translate(str.maketrans(escapes))

    texts, expected = zip(*map(filled, LINKS), strict=True)
    assert ok("annotate", stdin="\n".join(map(line, texts))).lines == list(map(line, expected))


def test_each_id_of_a_link_gets_its_time_in_order():
    link = f"https://a.example/{ULID}/{UUID7}/x"
    assert ok("annotate", stdin=link).out == f"{link} [{ULID_TIME}] [{UUID7_TIME}]"


def test_a_value_that_is_a_link_does_not_change():
    link = f"https://a.example/{ULID}/{UUID7}?x"
    marked = json.loads(ok("annotate", stdin=json.dumps({"u": link, "all": [link]})).out)
    assert marked == {"u": link, "u_time": UUID7_TIME, "all": [link], "all_time": [UUID7_TIME]}


@pytest.mark.parametrize(("name", "link"), [("href", "/orders/ID/x"), ("nextUrl", "?after=ID")])
def test_so_does_a_relative_link_under_a_name_for_links(name, link):
    value = {name: link.replace("ID", ULID), "path": f"/orders/{ULID}"}
    assert json.loads(ok("annotate", stdin=json.dumps(value)).out) == {
        name: value[name],
        f"{name}_time": ULID_TIME,
        "path": f"/orders/{ULID} [{ULID_TIME}]",
    }


@pytest.mark.parametrize("line", ["[1]: https://a.example/ID", '[a b]: <https://a.example/ID> "c"'])
def test_a_definition_in_markdown_is_copied_with_a_warning(line):
    text = "first\n" + line.replace("ID", ULID)
    result = run("annotate", stdin=text)
    assert (result.status, result.out) == (0, text)
    assert "line 2: an id is copied without its time" in result.err


def test_json_right_after_a_link_is_not_part_of_it():
    assert (
        ok("annotate", "--scheme=discord", stdin=f'http://a.io/{DISCORD},{{"a":{DISCORD}}}').out
        == f'http://a.io/{DISCORD} [{DISCORD_TIME}],{{"a":{DISCORD},"a_time":"{DISCORD_TIME}"}}'
    )


@pytest.mark.plain
def test_a_long_line_of_unclosed_tags_is_read_once():
    marked = ok("annotate", stdin=f'src="{ULID}<" ' * 100000).out
    assert marked.count(ULID_TIME) == 100000
