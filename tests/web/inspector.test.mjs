/* global document, getComputedStyle, MutationObserver */
// The inspector page, as its users meet it.

import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import axe from "axe-core";
import { DESKTOP, pageTest, portableTest, testIn } from "./pages.mjs";
import { requireWithAddon, vectors } from "./support.mjs";

// A tweet's id, and the examples of the ULID specification, RFC 9562 and Discord's reference.
const SNOWFLAKE = "1541815603606036480";
const ULID = "01ARZ3NDEKTSV4RRFFQ69G5FAV";
const UUID7 = "017f22e2-79b0-7cc3-98c4-dc0c0c07398f";
const DISCORD = "175928847299117063";
const KSUID = "0ujtsYcgvSTl8PAuAdqWYSMnLOv";
const STATUS = "#inspect-status";
const FIRST_READINGS = ".card > .readings > :first-child";

const ulids = (count) =>
  Array.from({ length: count }, (_, i) => ULID.slice(0, -4) + String(i).padStart(4, "0"));

/** Presses "Make ids" with these fields, and gives the status line and the ids. */
async function make({ fill, press, text, value }, fields) {
  await fill(fields);
  await press("Make ids");
  return { status: await text("#make-status"), ids: (await value("made")).split("\n") };
}

portableTest("an id gets ranked readings, its time, and its bits by field", async (steps) => {
  const { page, paste, text, texts } = steps;
  assert.deepEqual(await texts("#not-running"), []);
  await paste(SNOWFLAKE);
  assert.deepEqual((await texts("summary strong")).slice(0, 2), ["snowflake", "discord"]);
  assert.equal(await text("summary time"), "2022-06-28T16:07:40.105Z");
  assert.match(await text(".details p"), /29 June 2022 at 01:07:40/);
  assert.match((await texts("summary")).join("\n"), /^druuid1975-.*unlikely time$/m);

  const names = ["unused", "timestamp", "datacenter", "worker", "sequence"];
  assert.deepEqual(await texts(".run span"), names);
  const bits = BigInt(SNOWFLAKE).toString(2).padStart(64, "0");
  assert.deepEqual(await texts(".run code"), bits.match(/(.)(.{41})(.{5})(.{5})(.*)/).slice(1));
  const colours = await page.$$eval(".run", (runs) => runs.map((r) => getComputedStyle(r).color));
  assert.equal(new Set(colours).size, names.length);
  assert.deepEqual(await texts("td code"), ["367597485448", "11", "26", "0"]);

  await paste("1ec9414c-232a-6b00-b3c8-9f6bdeced846");
  const pieces = await page.$$eval("[open] .run", (runs) =>
    runs.map((run) => `${run.firstChild.textContent}:${run.lastChild.textContent.length}`),
  );
  assert.equal(
    pieces.join(" "),
    "timestamp:48 version:4 timestamp:12 variant:2 clock_seq:14 node:48",
  );
});

pageTest(
  "a reading names its form, and says what its scheme is",
  async ({ paste, text, texts }) => {
    for (const [id, spec] of [
      ["2cnpvvfkm56ed", "druuid form=base36"],
      ["user_01h455vb4pex5vsknk084sn02q", "typeid"],
      ["-7303800390326483547", "druuid form=signed"],
    ]) {
      await paste(id);
      assert.equal(await text("summary strong"), spec);
    }
    await paste(SNOWFLAKE);
    assert.match(await text(".details p"), /^Twitter's [^`]*\. Your time/);
    assert.deepEqual(await texts("td:nth-child(2)"), ["41", "5", "5", "12"]);
    await paste("https://www.instagram.com/p/DDPr1GIAC8c/");
    assert.equal(await text("summary strong"), "instagram form=shortcode");
    await paste("e2227f01b079c37c98c4dc0c0c07398f");
    assert.match(await text("summary"), /^uuid7.*2022-02-22T19:22:22.*\.NET/);
  },
);

pageTest("an id is offered in its other forms", async ({ paste, texts }) => {
  await paste(UUID7);
  const [labels, values] = [await texts(".values dt"), await texts(".values code")];
  const forms = Object.fromEntries(labels.map((label, i) => [label, values[i]]));
  const bytes = Buffer.from(UUID7.replaceAll("-", ""), "hex");
  assert.equal(forms.base64url, bytes.toString("base64url"));
  assert.equal(forms.guid, "e2227f01b079c37c98c4dc0c0c07398f");
  for (const form of ["base57", "base58flickr", "base62"]) assert.match(forms[form], /^\w{22}$/);
});

pageTest("every valid vector is shown with its time, bits and fields", async ({ page }) => {
  const rows = vectors.valid;
  const shown = await page.evaluate((json) => {
    const all = (selector) => Array.from(document.querySelectorAll(selector), (e) => e.textContent);
    const results = JSON.parse(json).map(({ spec, input }) => {
      document.getElementById("read-as").value = spec;
      document.getElementById("pasted").value = input;
      document.getElementById("inspect-form").dispatchEvent(new Event("input"));
      const [names, values] = [all("td:first-child"), all("td code")];
      const fields = Object.fromEntries(names.map((name, i) => [name, values[i]]));
      return { input, time: all("time")[0] ?? null, bits: all(".run code").join(""), fields };
    });
    return JSON.stringify(results);
  }, JSON.stringify(rows));
  const expected = rows.map(({ input, unix_ms: ms, hex, fields }) => {
    const time = ms === null ? null : new Date(ms).toISOString();
    return { input, time, bits: hex ? BigInt(`0x1${hex}`).toString(2).slice(1) : "", fields };
  });
  assert.deepEqual(JSON.parse(shown), expected);
});

portableTest("every line of the vector file shows its ids, and no others", async ({ page }) => {
  const shown = await page.evaluate((json) => {
    const results = JSON.parse(json).map(({ spec = "", input }) => {
      document.getElementById("read-as").value = spec;
      document.getElementById("pasted").value = input;
      document.getElementById("inspect-form").dispatchEvent(new Event("input"));
      return Array.from(document.querySelectorAll("#inspected > li"), (card) => {
        const first = card.querySelector("summary");
        return {
          text: card.querySelector("h2").textContent,
          count: parseInt(card.querySelector(".place").textContent) || 1,
          kind: !first ? "damaged" : first.querySelector(".guess") ? "possible" : "certain",
          scheme: first?.querySelector("strong").textContent.split(" ")[0],
          unix_ms: Date.parse(first?.querySelector("time")?.textContent),
        };
      });
    });
    return JSON.stringify(results);
  }, JSON.stringify(vectors.find));

  const { find } = requireWithAddon("sortid");
  assert.ok(vectors.find.length > 0);
  for (const [i, cards] of JSON.parse(shown).entries()) {
    const { input, spec, matches, damaged } = vectors.find[i];
    // The package only says which matches spell one id. Its card shows the first certain one.
    const ids = find(input, spec).map(({ id }) => id.text);
    const expected = [...new Set(ids)].map((id) => {
      const spellings = matches.filter((_, at) => ids[at] === id);
      const { certain, ...shown } = spellings.find((each) => each.certain) ?? spellings[0];
      return { ...shown, kind: certain || spec ? "certain" : "possible", count: spellings.length };
    });
    expected.push(...damaged.map((text) => ({ text, kind: "damaged" })));
    assert.equal(ids.length, matches.length, input);
    assert.equal(cards.length, expected.length, input);
    for (const wanted of expected) {
      const card = cards.find(({ text }) => text === wanted.text);
      assert.deepEqual(card, { ...card, ...wanted }, input);
    }
  }
});

pageTest("logs and JSON show only ids, the certain ones first", async (steps) => {
  const { fill, press, text, texts } = steps;
  const lines = [
    "[",
    `  {"id": "${ULID}", "tweet": ${SNOWFLAKE}},`,
    "",
    '  "name": "nobody",',
    '  "ip-10-0-3-17.eu-central-1.compute.internal",',
    "78aed2024f02c8423fd88264fb44f52b07a16ee3",
    "done",
    `2024-06-01T12:00:00Z GET /orders/${UUID7}?page=2 200`,
    'ObjectId("507f1f77bcf86cd799439011")',
    `“${KSUID}\u200b”.`,
    "]",
  ];
  await fill({ pasted: lines.join("\r\n") });
  const first = await texts(`${FIRST_READINGS} strong`);
  assert.deepEqual(first, ["ulid", "uuid7", "objectid", "ksuid", "snowflake"]);
  assert.equal(await text(STATUS), "5 ids. Left out: 4 lines without an id.");
  assert.deepEqual(await texts(".details, .problem"), []);
  await press("ulid");
  await steps.page.waitForSelector(".values");
  assert.match(await text(".values"), /01563e3a-b5d3-d676-4c61-efb99302bd5b/);

  await steps.paste(...Array(1200).fill("connected"), ULID);
  assert.deepEqual(await texts("h2"), [ULID]);
  await steps.paste("connected", "done");
  assert.match(await text(`${STATUS}.quiet`), /^No id found\./);
});

pageTest("one id gets one card, with its count and lines", async ({ paste, text, texts }) => {
  await paste(`start ${ULID}`, `retry ${ULID} of ${ULID}`, "idle", `end ${ULID.toLowerCase()}`);
  assert.deepEqual(await texts("h2"), [ULID]);
  assert.equal(await text(".place"), "4 times, on lines 1-2, 4");

  await paste(`sent ${DISCORD}`, `ping <@${DISCORD}>`);
  assert.deepEqual(await texts(`${FIRST_READINGS} strong`), ["discord"]);
  assert.equal(await text(".place"), "2 times, on lines 1-2");
});

pageTest("a damaged id is never read as another", async ({ paste, text, texts }) => {
  const damaged = ["1.5418156036060365E+18", "1.54182E+18", UUID7.slice(0, -1)];
  await paste(
    damaged[0],
    `${damaged[1]},Alice`,
    damaged[2],
    `0.${SNOWFLAKE}`,
    `${ULID} ${ULID.slice(1)}`,
  );
  assert.equal(
    await text(STATUS),
    "1 id, and 3 that cannot be read. Left out: 1 line without an id.",
  );
  assert.deepEqual(await texts("h2"), [ULID, ...damaged]);
  assert.match(
    (await texts("li .problem")).join("\n"),
    /spreadsheet.*\n.*spreadsheet.*\n.*35 char/,
  );
});

pageTest("a bare number's layout and epoch are called guesses", async (steps) => {
  const { fill, isVisible, paste, press, text, texts, value } = steps;
  await paste(SNOWFLAKE);
  assert.equal(await text(".badge"), "a guess");
  assert.equal(await isVisible("#guessed"), true);
  assert.match(await text("#guessed"), /layout and epoch are guesses/);
  await press("Edit this spec");
  const ms = Date.parse("2020-01-01") + Number(BigInt(SNOWFLAKE) >> 22n);
  assert.deepEqual(await texts("time"), [new Date(ms).toISOString()]);
  assert.match(await value("read-as"), /epoch=2020-01-01 layout=/);

  await fill({ "read-as": "", pasted: `https://x.com/i/status/${SNOWFLAKE}` });
  assert.deepEqual(await texts(`${FIRST_READINGS} .badge`), []);
  assert.equal(await isVisible("#guessed"), false);
});

pageTest("a spec reads ids its own way, or says why not", async (steps) => {
  const { fill, isVisible, paste, text, texts } = steps;
  await fill({ "read-as": "discord", pasted: `message ${DISCORD} status=200 retries=3` });
  assert.deepEqual(await texts("time"), ["2016-04-30T11:18:25.796Z"]);
  await paste("status=200 retries=3");
  assert.match(await text(`${STATUS}.quiet`), /^No id of discord found\./);
  await paste("200");
  assert.match(await text("summary"), /2015-01-01.*may be no id/);

  await fill({ "read-as": "snowflake", pasted: "13179370605" });
  assert.match(await text("#inspected"), /from before 2010-11-04/);
  assert.deepEqual(await texts("time"), []);

  await fill({ "read-as": "druuid epoch=2024-01-01", pasted: "8388608000\n2cnpvvfkm56ed" });
  assert.deepEqual(await texts("time"), ["2024-01-01T00:00:01.000Z"]);
  await paste("2cnpvvfkm56ed");
  assert.match(await text(`${STATUS}.quiet`), /form=base36/);
  await fill({ pasted: "8388608000", "read-as": "druid" });
  assert.match(await text(`${STATUS}.problem`), /"druid" is not a scheme/);
  assert.equal(await isVisible("#inspected"), false);
});

portableTest("many ids become a table, and a CSV file that stays text", async (steps) => {
  const { download, fill, paste, press, texts } = steps;
  await paste(...ulids(21));
  assert.deepEqual(await texts("#rows code"), ulids(21));
  const cells = await texts("#rows :nth-child(2) > td");
  assert.deepEqual(cells, [ulids(2)[1], "ulid ", "2016-07-30T23:54:10.259Z", "1", "2"]);
  await press("Cards");
  assert.deepEqual([await texts("h2"), await texts("#rows tr")], [ulids(21), []]);

  const [pushId, digitsOnly] = ["-JhLeOlGIEjaIOFHR0xd", "507017700000e00000000011"];
  await paste(SNOWFLAKE, SNOWFLAKE, pushId, `ObjectId("${digitsOnly}")`, ULID, "1.54182E+18");
  const rows = (await download("#download-csv", "ids.csv")).split("\r\n");
  const objectTime = new Date(0x50701770 * 1000).toISOString();
  assert.equal(rows[0], '"id","scheme","time","match","count","lines","note"');
  assert.match(rows[1], /^"'-JhLeOlGIEjaIOFHR0xd","pushid","2015-02-/);
  assert.deepEqual(rows.slice(2, 5), [
    `"'${digitsOnly}","objectid","${objectTime}","certain","1","4",""`,
    `"${ULID}","ulid","2016-07-30T23:54:10.259Z","certain","1","5",""`,
    `"'${SNOWFLAKE}","snowflake","2022-06-28T16:07:40.105Z","possible","2","'1-2",""`,
  ]);
  assert.match(rows[5], /^"'1.54182E\+18","","","damaged","1","6","'""1.54182E\+18"" was/);

  const formulas = ["=1+1", "+1-1", "-1+1", "@1+1"];
  await fill({ "read-as": 'nanoid alphabet="=+-@1" length=4', pasted: formulas.join("\n") });
  const lines = (await download("#download-csv", "ids.csv")).split("\r\n").slice(1, -1);
  assert.deepEqual(
    lines.map((line) => line.split(",")[0]),
    formulas.map((formula) => `"'${formula}"`),
  );
});

pageTest("with 1,000 results, a key press touches only what it changes", async (steps) => {
  const { page, paste, press, text } = steps;
  await paste(...ulids(999), `order ${ULID.slice(0, -1)}`);
  await page.evaluate(() => {
    const count = (changes) => (globalThis.changes += changes.length);
    const everything = { childList: true, subtree: true, characterData: true };
    new MutationObserver(count).observe(document.getElementById("results"), everything);
  });
  for (const view of ["Table", "Cards"]) {
    await press(view);
    await page.evaluate(() => {
      globalThis.changes = 0;
      document.getElementById("pasted").focus();
    });
    // The first key mends the last id, and the second undoes that: each replaces one result.
    await page.keyboard.type("V");
    await page.keyboard.press("Backspace");
    assert.equal(await page.evaluate("changes"), 4, view);
    assert.match(await text(STATUS), /^999 ids, and 1 that/);
  }
});

pageTest("hostile text stays text, in every field", async ({ fill, paste, press, text, texts }) => {
  const hostile = [
    "<img src=x onerror=alert(1)>",
    "</code></h2><script>alert(1)</script>",
    '"><svg onload=alert(1)>',
    "javascript:alert(1)",
    "${alert(1)} &lt;b&gt; %s%n",
    "\u202egpj.exe",
  ];
  const foreign = () => texts("main :is(img, script, svg, a, b)");
  await paste(...hostile.map((line) => `${line} ${ULID}`));
  assert.deepEqual(await texts("h2"), [ULID]);
  assert.deepEqual(await foreign(), []);

  // This alphabet makes markup a valid id.
  await fill({ pasted: "<img/src=x>", "read-as": 'nanoid alphabet="<img/src=x>" length=11' });
  assert.equal(await text(STATUS), "1 id.");
  assert.deepEqual(await texts("h2"), ["<img/src=x>"]);
  assert.match(await text("summary strong"), /<img\/src=x>/);

  await press("Make");
  await fill({ "make-spec": "<b>bold</b>" });
  await press("Make ids");
  assert.match(await text("#make-status"), /<b>bold<\/b>/);
  await press("Bounds");
  await fill({ from: hostile[0], to: hostile[0] });
  assert.match(await text("#bounds-status"), /<img src=x/);
  assert.deepEqual(await foreign(), []);
});

pageTest("the page's policy allows no connection and no markup from text", async ({ page }) => {
  const policy = await page.$eval("meta[http-equiv]", (meta) => meta.content);
  assert.match(policy, /^default-src 'none'; .*form-action 'none'; require-trusted-types-for/);
  assert.doesNotMatch(policy, /connect-src|unsafe-inline|https?:|\*/);
});

pageTest("too much text gets a clear limit", async ({ download, page, paste, text, texts }) => {
  await paste(...ulids(1500));
  assert.equal((await texts("#rows code")).length, 1000);
  assert.match(await text(STATUS), /^1,500 ids\. The page shows the first 1,000/);
  assert.equal((await download("#download-csv", "ids.csv")).trim().split("\n").length, 1501);
  // Laying out so much text would take longer than all other tests.
  await page.$eval("#pasted", (field) => (field.hidden = true));
  await paste(`${"1".repeat(50_000)}.${".".repeat(50_000)}x`);
  assert.match(await text(STATUS), /^No id found/);
  await paste("too much ".repeat(111_112));
  assert.match(await text(`${STATUS}.problem`), /over 1,000,000 characters/);
});

pageTest("ids are made from a spec", async (steps) => {
  const { isVisible, press, texts } = steps;
  const status = async (fields) => (await make(steps, fields)).status;
  await press("Make");
  const { ids } = await make(steps, { "make-spec": "typeid prefix=user", count: "300" });
  assert.equal(new Set(ids).size, 300);
  assert.deepEqual(ids, ids.toSorted());
  for (const id of ids) assert.match(id, /^user_[0-9a-z]{26}$/);

  const at = "2022-02-22T20:22:22+01:00";
  const dated = await make(steps, { "make-spec": "UUIDv7", count: "1", at });
  assert.ok(dated.ids[0].startsWith(UUID7.slice(0, 15)));
  await press("Inspect them");
  assert.deepEqual(await texts("time"), ["2022-02-22T19:22:22.000Z"]);

  await press("Make");
  assert.match(await status({ at: "2022-02-30" }), /2022-02-30/);
  assert.equal(await isVisible("#made"), false);
  for (const count of ["10001", "1,5"])
    assert.match(await status({ at: "", count }), /1 to 10,000/);
  const slow = "snowflake layout=timestamp:20,worker:1,sequence:1 tick=1h worker=1 state=none";
  assert.match(await status({ "make-spec": slow, count: "9" }), /too few ids in a tick/);
  const named = await make(steps, { "make-spec": "uuid5 namespace=dns", name: "www.example.com" });
  assert.deepEqual(named.ids, ["2ed6657d-e927-568b-95e1-2665a8aea6a2"]);
});

pageTest("each scheme and form that is offered can be made and read back", async (steps) => {
  const shapes = {
    tid: /^[2-7a-z]{13}$/,
    xray: /^1-[\da-f]{8}-[\da-f]{24}$/,
    "ulid prefix=order": /^order_[\dA-Z]{26}$/,
    "uuid7 form=base57": /^\w{22}$/,
    "uuid7 form=guid": /^[\da-f]{32}$/,
    "instagram form=shortcode": /^[\w-]{11}$/,
  };
  const offered = await steps.texts("#specs option");
  for (const [spec, shape] of Object.entries(shapes)) {
    assert.ok(offered.includes(spec), spec);
    await steps.press("Make");
    const { ids } = await make(steps, { "make-spec": spec, count: "1", at: "2024-06-01" });
    assert.match(ids[0], shape);
    await steps.press("Inspect them");
    assert.deepEqual(await steps.texts("time"), ["2024-06-01T00:00:00.000Z"], spec);
  }
});

pageTest("1,000 ids for a past date are in order, and can be downloaded", async (steps) => {
  await steps.press("Make");
  const { ids } = await make(steps, { "make-spec": "ULID", count: "1,000", at: "2020-01-01" });
  assert.equal(new Set(ids).size, 1000);
  assert.deepEqual(ids, ids.toSorted());
  const file = await steps.download("#made-actions :nth-child(2)", "ids.txt");
  assert.equal(file, `${ids.join("\n")}\n`);
});

pageTest("a scheme that needs a worker number is made, with a warning", async (steps) => {
  await steps.press("Make");
  for (const spec of ["snowflake", "snowflake worker=1", "discord", "sonyflake", "instagram"]) {
    const { status, ids } = await make(steps, { "make-spec": spec });
    assert.match(status, /^5 ids of .*=1 state=none\.$/);
    assert.equal(new Set(ids).size, 5);
    assert.equal(await steps.isVisible("#made-warning"), true);
  }
  const { ids } = await make(steps, { "make-spec": "snowflake", at: "2020-01-01" });
  assert.equal(Number(BigInt(ids[0]) >> 22n) + 1288834974657, Date.parse("2020-01-01"));
  await make(steps, { "make-spec": "ulid" });
  assert.equal(await steps.isVisible("#made-warning"), false);
});

pageTest("the spec of made ids does not outlast them", async (steps) => {
  const { fill, paste, press, texts, value } = steps;
  await press("Make");
  const { ids } = await make(steps, { "make-spec": "druuid epoch=2024-01-01" });
  await press("Inspect them");
  await paste(ids[0]);
  assert.match(await value("read-as"), /^druuid epoch=2024/);
  await paste(SNOWFLAKE);
  assert.equal(await value("read-as"), "");
  assert.deepEqual((await texts("summary strong")).slice(0, 2), ["snowflake", "discord"]);

  await fill({ "read-as": "discord", pasted: DISCORD });
  assert.equal(await value("read-as"), "discord");
});

portableTest("ids are copied where the browser offers no clipboard", async (steps) => {
  const { page, press, value } = steps;
  await page.evaluate(() => delete globalThis.Navigator.prototype.clipboard);
  await press("Make");
  const { ids } = await make(steps, {});
  await page.click("#made-actions button");
  await press("Inspect");
  await pasteByKeys(page);
  assert.equal(await value("pasted"), ids.join("\n"));
});

async function pasteByKeys(page) {
  await page.focus("#pasted");
  await page.keyboard.down("Control");
  for (const key of "av") await page.keyboard.press(key);
  await page.keyboard.up("Control");
}

const snowflakeAt = (time) => String(BigInt(Date.parse(time) - 1288834974657) << 22n);

pageTest("two dates become bounds", async ({ fill, press, text, texts }) => {
  await press("Bounds");
  await fill({ "bounds-spec": "snowflake", from: "2024-01-01", to: "2024-01-02T09:00+09:00" });
  assert.deepEqual(await texts("#bounded code"), ["2024-01-01", "2024-01-02"].map(snowflakeAt));
  assert.deepEqual(await texts("#bounded .warning"), []);
  await fill({ from: "2024-01-01 00:00:00.000999+00" });
  assert.equal(await text("#bounded code"), snowflakeAt("2024-01-01"));

  await fill({ "bounds-spec": "ksuid" });
  assert.match(await text("#bounded .warning"), /binary collation/);
  await fill({ "bounds-spec": "druuid" });
  assert.match(await text("#bounded .warning"), /overflow a signed BIGINT.*form=shifted/);
  for (const spec of ["druuid form=shifted", "ulid prefix=order", "mastodon", "tid", "xray"]) {
    await fill({ "bounds-spec": spec });
    assert.equal((await texts("#bounded code")).length, 2, spec);
    assert.deepEqual(await texts("#bounded .warning"), [], spec);
  }
  await fill({ "bounds-spec": "druuid form=signed", from: "2000-01-01" });
  assert.match(await text("#bounded .warning"), /turn negative/);
  await fill({ from: "2025-01-01" });
  assert.match(await text("#bounds-status.problem"), /is after/);
  await press("Last hour");
  assert.equal((await texts("#bounded code")).length, 2);
  await fill({ "bounds-spec": "uuid7 form=base64url" });
  assert.match(await text("#bounds-status.problem"), /do not sort by time with form=base64url/);
  await fill({ "bounds-spec": "uuid4" });
  assert.match(await text("#bounds-status.problem"), /uuid4/);
  assert.deepEqual(await texts("#bounded code"), []);
});

portableTest("bounds follow a time zone's clock changes", async ({ fill, press, text, texts }) => {
  const check = async (fields, ...times) => {
    await fill(fields);
    assert.deepEqual(await texts("#bounded code"), times.map(snowflakeAt));
  };
  await press("Bounds");
  await fill({ "bounds-spec": "snowflake", zone: "Europe/Berlin" });
  // Berlin's clocks skipped from 02:00 to 03:00 on 31 March, and went back on 27 October.
  await check({ from: "2024-03-31", to: "2024-04-01" }, "2024-03-30T23:00Z", "2024-03-31T22:00Z");
  assert.match(await text("#bounds-status"), /Berlin: from 2024-03-31T00:00.*\+01:00 .*\+02:00\.$/);
  const odd = { from: "2024-03-31 02:30", to: "2024-10-27T02:30" };
  await check(odd, "2024-03-31T01:30Z", "2024-10-27T00:30Z");
  const absolute = { from: "1700000000s", to: "2024-06-01 12:00-04" };
  await check(absolute, "2023-11-14T22:13:20Z", "2024-06-01T16:00Z");
  await press("Use Asia/Tokyo");
  await check({ from: "2024-06-01" }, "2024-05-31T15:00Z", "2024-06-01T16:00Z");
  await fill({ zone: "Berlin" });
  assert.match(await text("#bounds-status.problem"), /“Berlin” is not a time zone/);
});

portableTest(
  "all three tools work by keyboard alone",
  async ({ page, paste, text, texts, value }) => {
    const press = async (...keys) => {
      for (const chord of keys) {
        if (chord.startsWith("Shift+")) await page.keyboard.down("Shift");
        await page.keyboard.press(chord.replace("Shift+", ""));
        if (chord.startsWith("Shift+")) await page.keyboard.up("Shift");
      }
      const outline = await page.evaluate(() => getComputedStyle(document.activeElement).outline);
      assert.match(outline, /solid 2px/);
    };
    const tabTo = async (selector, key = "Tab") => {
      for (let presses = 0; (await texts(`${selector}:focus`)).length === 0; presses++) {
        assert.ok(presses < 30, `Tab does not reach ${selector}`);
        await press(key);
      }
    };
    await page.waitForSelector("#pasted:focus");
    await page.keyboard.type(SNOWFLAKE);
    await tabTo("[aria-label='Copy hex']");
    await press("Enter");
    await page.waitForSelector("#announcer:not(:empty)");
    await press("Tab", " ");
    await page.waitForSelector(".readings > :nth-child(2) > [open] .bits");
    await pasteByKeys(page);
    assert.equal(await value("pasted"), BigInt(SNOWFLAKE).toString(16));
    await paste(ULID, KSUID);
    await tabTo("#show-table");
    await press("Enter");
    assert.deepEqual(await texts("#rows code"), [ULID, KSUID]);

    await tabTo("#inspect-tab", "Shift+Tab");
    await press("ArrowRight", "Tab", "Enter");
    assert.equal((await value("made")).split("\n").length, 5);
    await press("Shift+Tab", "End");
    await tabTo("#from");
    await page.keyboard.type("2022-02-22T19:22:22Z");
    await press("Tab");
    await page.keyboard.type("2023-01-01");
    assert.equal(await text("#bounded code"), "017f22e2-79b0-7000-8000-000000000000");
  },
);

const SCREENS = { desktop: DESKTOP, phone: { width: 320, height: 640 } };
const LOOKS = [
  ["chromium", "light"],
  ["chromium", "dark"],
  ["firefox-esr", "dark"],
];

for (const [screen, viewport] of Object.entries(SCREENS)) {
  for (const [browser, colours] of LOOKS) {
    const action = async ({ fill, page, paste, press }) => {
      await page.setViewport(viewport);
      // The rules judge markup and colours, which are the same in Firefox.
      const withAxe = browser === "chromium";
      if (withAxe) {
        await page.emulateMediaFeatures([{ name: "prefers-color-scheme", value: colours }]);
        await page.evaluate(axe.source);
      }
      const check = async (view) => {
        const folder = process.env.SORTID_SCREENSHOTS;
        fs.mkdirSync(folder, { recursive: true });
        const file = path.join(folder, `${browser}-${screen}-${colours}-${view}.png`);
        await page.screenshot({ path: file, fullPage: true });
        assert.ok((await page.evaluate("document.body.scrollWidth")) <= viewport.width, view);
        if (!withAxe) return;
        const { violations } = await page.evaluate("axe.run({ preload: false })");
        assert.deepEqual(
          violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`),
          [],
          view,
        );
      };
      const background = await page.evaluate(() => getComputedStyle(document.body).backgroundColor);
      assert.equal(Number(background.match(/\d+/)[0]) < 128, colours === "dark");

      await paste(SNOWFLAKE, `GET /orders/${UUID7} 200`, `paid ${UUID7} ${KSUID}`, "1.54182E+18");
      await check("cards");
      await press("Table");
      await check("table");
      await press("Make");
      await fill({ "make-spec": "snowflake" });
      await press("Make ids");
      await check("make");
      await press("Bounds");
      await fill({ "bounds-spec": "druuid", zone: "Europe/Berlin" });
      await press("Last 7 days");
      await check("bounds");
    };
    testIn(browser, `on a ${colours} ${screen} it fits, and is accessible`, action);
  }
}
