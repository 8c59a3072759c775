/* global document, getComputedStyle */
// The inspector page in Chromium. Every test also fails on a request, an error or a dialog.

import assert from "node:assert/strict";
import path from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import axe from "axe-core";
import { launchChromium, vectors } from "./support.mjs";

const ADDRESS = pathToFileURL(process.env.SORTID_INSPECTOR).href;
// A tweet's id, and the examples of the ULID specification and of RFC 9562.
const SNOWFLAKE = "1541815603606036480";
const ULID = "01ARZ3NDEKTSV4RRFFQ69G5FAV";
const UUID7 = "017f22e2-79b0-7cc3-98c4-dc0c0c07398f";
const KSUID = "0ujtsYcgvSTl8PAuAdqWYSMnLOv";

const browser = await launchChromium();
after(() => browser.close());

function pageTest(name, action, options = {}) {
  test(name, async () => {
    const context = await browser.newContext({ timezoneId: "Asia/Tokyo", ...options });
    // The ranking depends on the date, so the page always starts on the same one.
    await context.addInitScript(() => {
      const [now, shift] = [Date.now, Date.parse("2027-01-01") - Date.now()];
      Date.now = () => now() + shift;
    });
    const page = await context.newPage();
    page.setDefaultTimeout(120_000);
    const surprises = [];
    context.on("request", (request) => request.url() === ADDRESS || surprises.push(request.url()));
    page.on("pageerror", (error) => surprises.push(error.message));
    page.on("console", (message) => surprises.push(message.text()));
    page.on("dialog", (dialog) => surprises.push(dialog.message()) && dialog.dismiss());
    try {
      await page.goto(ADDRESS);
      await action(page);
      assert.deepEqual(surprises, []);
      assert.equal(page.url(), ADDRESS);
    } finally {
      await context.close();
    }
  });
}

const texts = (page, selector) => page.locator(selector).allTextContents();
const madeIds = async (page) => (await page.inputValue("#made")).split("\n");

/** One input event, as pasting gives. */
function paste(page, text) {
  return page.locator("#pasted").evaluate((field, value) => {
    field.value = value;
    field.dispatchEvent(new Event("input", { bubbles: true }));
  }, text);
}

pageTest("an id gets ranked readings, its time, and its bits by field", async (page) => {
  assert.equal(await page.locator("#not-running").count(), 0);
  await paste(page, SNOWFLAKE);
  const specs = await texts(page, "summary strong");
  assert.deepEqual(specs.slice(0, 2), ["snowflake", "discord"]);
  assert.equal((await texts(page, "summary time"))[0], "2022-06-28T16:07:40.105Z");
  assert.match(await page.textContent(".details p"), /29 June 2022 at 01:07:40/);
  assert.match(await page.textContent("summary:has-text('druuid')"), /1975-.*unlikely time/);

  const names = ["unused", "timestamp", "datacenter", "worker", "sequence"];
  assert.deepEqual(await texts(page, ".run span"), names);
  const bits = BigInt(SNOWFLAKE).toString(2).padStart(64, "0");
  assert.deepEqual(
    await texts(page, ".run code"),
    bits.match(/(.)(.{41})(.{5})(.{5})(.*)/).slice(1),
  );
  const colours = await page.$$eval(".run", (runs) => runs.map((r) => getComputedStyle(r).color));
  assert.equal(new Set(colours).size, names.length);
  assert.deepEqual(await texts(page, "td code"), ["367597485448", "11", "26", "0"]);

  await paste(page, "1ec9414c-232a-6b00-b3c8-9f6bdeced846");
  const pieces = await page.$$eval("[open] .run", (runs) =>
    runs.map((run) => `${run.firstChild.textContent}:${run.lastChild.textContent.length}`),
  );
  assert.equal(
    pieces.join(" "),
    "timestamp:48 version:4 timestamp:12 variant:2 clock_seq:14 node:48",
  );
});

pageTest("a reading names its form, and says what its scheme is", async (page) => {
  const ids = ["2cnpvvfkm56ed", "user_01h455vb4pex5vsknk084sn02q", "-7303800390326483547"];
  await paste(page, ids.join("\n"));
  const specs = await texts(page, "summary strong");
  for (const spec of ["druuid form=base36", "typeid", "druuid form=signed"]) {
    assert.ok(specs.includes(spec), `${spec} is not among ${specs}`);
  }
  await paste(page, SNOWFLAKE);
  assert.match(await page.textContent(".details p"), /^Twitter's [^`]*\. Your time/);
  assert.deepEqual(await texts(page, "td:nth-child(2)"), ["41", "5", "5", "12"]);
});

pageTest("every valid vector is shown with its time, bits and fields", async (page) => {
  const rows = vectors.valid;
  const shown = await page.evaluate((rows) => {
    const all = (selector) => Array.from(document.querySelectorAll(selector), (e) => e.textContent);
    return rows.map(({ spec, input }) => {
      document.getElementById("read-as").value = spec;
      document.getElementById("pasted").value = input;
      document.getElementById("inspect-form").dispatchEvent(new Event("input"));
      const [names, values] = [all("td:first-child"), all("td code")];
      const fields = Object.fromEntries(names.map((name, i) => [name, values[i]]));
      return { input, time: all("time")[0], bits: all(".run code").join(""), fields };
    });
  }, rows);
  for (const [i, { input, unix_ms: ms, hex, fields }] of rows.entries()) {
    const time = ms === null ? undefined : new Date(ms).toISOString();
    const bits = hex ? BigInt(`0x1${hex}`).toString(2).slice(1) : "";
    assert.deepEqual(shown[i], { input, time, bits, fields });
  }
});

pageTest("many ids are found in lists, JSON and log lines", async (page) => {
  const lines = [
    "[",
    `  {"id": "${ULID}", "tweet": ${SNOWFLAKE}},`,
    "",
    '  "name": "nobody",',
    `2024-06-01T12:00:00Z GET /orders/${UUID7}?page=2 200`,
    'ObjectId("507f1f77bcf86cd799439011")',
    `“${KSUID}\u200b”.`,
    "]",
  ];
  await paste(page, lines.join("\r\n"));
  const first = await texts(page, ".readings > :first-child strong");
  assert.deepEqual(first, ["ulid", "snowflake", "uuid7", "objectid", "ksuid"]);
  assert.equal(await page.textContent("#inspect-status"), "5 ids. Left out: 1 line without an id.");
  assert.equal(await page.locator(".details").count(), 0);
  await page.click("summary");
  assert.match(await page.textContent(".values"), /01563e3a-b5d3-d676-4c61-efb99302bd5b/);
});

pageTest("a damaged id is never read as another", async (page) => {
  const damaged = ["1.5418156036060365E+18", "0.1541815603606036480", "154181560360603648\u200b0"];
  await paste(page, [...damaged, `${ULID} ${ULID.slice(1)}`].join("\n"));
  assert.equal(await page.textContent("#inspect-status"), "1 id, and 4 not recognised.");
  assert.match((await texts(page, "li .problem"))[0], /spreadsheet/);
  assert.equal((await texts(page, "h2"))[2], "154181560360603648\\u{200b}0");
});

pageTest("a spec reads ids its own way, or says why not", async (page) => {
  await paste(page, "8388608000\n2cnpvvfkm56ed");
  await page.fill("#read-as", "druuid epoch=2024-01-01");
  assert.deepEqual(await texts(page, "time"), ["2024-01-01T00:00:01.000Z"]);
  assert.match(await page.textContent("li .problem"), /form=base36/);
  await page.fill("#read-as", "druid");
  assert.match(await page.textContent("#inspect-status.problem"), /"druid" is not a scheme/);
  assert.equal(await page.locator("#inspected li").count(), 0);
});

pageTest("hostile text stays text, in every field", async (page) => {
  const hostile = [
    "<img src=x onerror=alert(1)>",
    "</code></h2><script>alert(1)</script>",
    '"><svg onload=alert(1)>',
    "javascript:alert(1)",
    "${alert(1)} &lt;b&gt; %s%n",
  ];
  const foreign = () => page.locator("main :is(img, script, svg, a, b)").count();
  await paste(page, "\u202egpj.exe");
  assert.deepEqual(await texts(page, "h2"), ["\\u{202e}gpj.exe"]);
  await paste(page, hostile.join("\n"));
  assert.deepEqual(await texts(page, "h2"), hostile);
  assert.equal(await foreign(), 0);

  // This alphabet makes markup a valid id.
  await paste(page, "<img/src=x>");
  await page.fill("#read-as", 'nanoid alphabet="<img/src=x>"');
  assert.equal(await page.textContent("#inspect-status"), "1 id.");
  assert.match(await page.textContent("summary strong"), /<img\/src=x>/);

  await page.click("#make-tab");
  await page.fill("#make-spec", "<b>bold</b>");
  await page.press("#make-spec", "Enter");
  assert.match(await page.textContent("#make-status"), /<b>bold<\/b>/);
  await page.click("#bounds-tab");
  await page.fill("#from", hostile[0]);
  await page.fill("#to", hostile[0]);
  assert.match(await page.textContent("#bounds-status"), /<img src=x/);
  assert.equal(await foreign(), 0);
});

pageTest("the page's policy allows no connection and no markup from text", async (page) => {
  const policy = await page.getAttribute("meta[http-equiv]", "content");
  assert.match(policy, /^default-src 'none'; .*form-action 'none'; require-trusted-types-for/);
  assert.doesNotMatch(policy, /connect-src|unsafe-inline|https?:|\*/);
});

pageTest("too much text gets a clear limit", async (page) => {
  await paste(page, `${ULID}\n`.repeat(1500));
  assert.equal(await page.locator("h2").count(), 1000);
  assert.match(await page.textContent("#inspect-status"), /^1,000 ids\. The page stops there/);
  await paste(page, `${"1".repeat(50_000)}.${".".repeat(50_000)}x`);
  assert.equal((await texts(page, "h2"))[0], `${"1".repeat(120)}…`);
  await paste(page, "too much ".repeat(111_112));
  assert.match(await page.textContent("#inspect-status.problem"), /over 1,000,000 characters/);
});

pageTest("ids are made from a spec", async (page) => {
  const make = async (values) => {
    for (const [id, value] of Object.entries(values)) await page.fill(`#${id}`, value);
    await page.click(".primary");
    return page.textContent("#make-status");
  };
  await page.click("#make-tab");
  await make({ "make-spec": "typeid prefix=user", count: "300" });
  const ids = await madeIds(page);
  assert.equal(new Set(ids).size, 300);
  assert.deepEqual(ids, ids.toSorted());
  for (const id of ids) assert.match(id, /^user_[0-9a-z]{26}$/);

  await make({ "make-spec": "uuid7", count: "1", at: "2022-02-22T20:22:22+01:00" });
  assert.ok((await madeIds(page))[0].startsWith(UUID7.slice(0, 15)));
  await page.click("text=Inspect them");
  assert.deepEqual(await texts(page, "time"), ["2022-02-22T19:22:22.000Z"]);

  await page.click("#make-tab");
  assert.match(await make({ at: "2022-02-30" }), /2022-02-30/);
  assert.equal(await page.isVisible("#made"), false);
  assert.match(await make({ at: "", count: "10001" }), /1 to 10,000/);
  assert.match(await make({ "make-spec": "snowflake worker=1", count: "9" }), /state=none/);
  const slow = "snowflake layout=timestamp:20,worker:1,sequence:1 tick=1h worker=1 state=none";
  assert.match(await make({ "make-spec": slow }), /too few ids in a tick/);
  await make({ "make-spec": "uuid5 namespace=dns", name: "www.example.com" });
  assert.deepEqual(await madeIds(page), ["2ed6657d-e927-568b-95e1-2665a8aea6a2"]);
});

pageTest("two dates become bounds", async (page) => {
  await page.click("#bounds-tab");
  await page.fill("#bounds-spec", "snowflake");
  await page.fill("#from", "2024-01-01");
  await page.fill("#to", "2024-01-02T09:00+09:00");
  const bound = (date) => String(BigInt(Date.parse(date) - 1288834974657) << 22n);
  assert.deepEqual(await texts(page, "#bounded code"), ["2024-01-01", "2024-01-02"].map(bound));
  assert.equal(await page.locator(".warning").count(), 0);

  await page.fill("#from", "2024-01-01 00:00:00.000999+00");
  assert.equal((await texts(page, "#bounded code"))[0], bound("2024-01-01"));

  await page.fill("#bounds-spec", "ksuid");
  assert.match(await page.textContent(".warning"), /binary collation/);
  await page.fill("#bounds-spec", "druuid form=signed");
  await page.fill("#from", "2000-01-01");
  assert.match(await page.textContent(".warning"), /turn negative/);
  await page.fill("#from", "2025-01-01");
  assert.match(await page.textContent("#bounds-status.problem"), /is after/);
  await page.click("text=Last hour");
  assert.equal(await page.locator("#bounded code").count(), 2);
  await page.fill("#bounds-spec", "uuid4");
  assert.match(await page.textContent("#bounds-status.problem"), /uuid4/);
  assert.equal(await page.locator("#bounded code").count(), 0);
});

pageTest(
  "all three tools work by keyboard alone",
  async (page) => {
    const press = async (...keys) => {
      for (const key of keys) await page.keyboard.press(key);
      const outline = await page.evaluate(() => getComputedStyle(document.activeElement).outline);
      assert.match(outline, /solid 2px/);
    };
    const tabTo = async (selector, key = "Tab") => {
      for (let presses = 0; !(await page.locator(`${selector}:focus`).count()); presses++) {
        assert.ok(presses < 30, `Tab does not reach ${selector}`);
        await press(key);
      }
    };
    await page.waitForSelector("#pasted:focus");
    await page.keyboard.type(SNOWFLAKE);
    await tabTo("[aria-label='Copy hex']");
    await press("Enter");
    await page.waitForSelector("button:text('Copied')");
    const copied = await page.evaluate(() => navigator.clipboard.readText());
    assert.equal(copied, BigInt(SNOWFLAKE).toString(16));
    await press("Tab", "Space");
    await page.waitForSelector("details[open]:has(strong:text('discord')) .bits");

    await tabTo("#inspect-tab", "Shift+Tab");
    await press("ArrowRight", "Tab", "Enter");
    assert.equal((await madeIds(page)).length, 5);
    await press("Shift+Tab", "End", "Tab", "Tab");
    await page.keyboard.type("2022-02-22T19:22:22Z");
    await press("Tab");
    await page.keyboard.type("2023-01-01");
    assert.equal((await texts(page, "#bounded code"))[0], "017f22e2-79b0-7000-8000-000000000000");
  },
  { permissions: ["clipboard-read", "clipboard-write"] },
);

const SCREENS = {
  desktop: { viewport: { width: 1000, height: 760 }, deviceScaleFactor: 1.5 },
  phone: { viewport: { width: 320, height: 640 }, isMobile: true, hasTouch: true },
};

for (const [screen, options] of Object.entries(SCREENS)) {
  for (const colorScheme of ["light", "dark"]) {
    const action = async (page) => {
      await page.evaluate(axe.source);
      const check = async (view) => {
        const file = `${screen}-${colorScheme}-${view}.png`;
        await page.screenshot({
          path: path.join(process.env.SORTID_SCREENSHOTS, file),
          fullPage: true,
        });
        const { violations } = await page.evaluate("axe.run({ preload: false })");
        const faults = violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`);
        assert.deepEqual(faults, [], view);
        assert.ok(
          (await page.evaluate("document.body.scrollWidth")) <= options.viewport.width,
          view,
        );
      };
      const background = await page.evaluate(() => getComputedStyle(document.body).backgroundColor);
      assert.equal(Number(background.match(/\d+/)[0]) < 128, colorScheme === "dark");

      await paste(page, [SNOWFLAKE, UUID7, KSUID, "x".repeat(200)].join("\n"));
      await check("inspect");
      await page.click("#make-tab");
      await page.click(".primary");
      await check("make");
      await page.click("#bounds-tab");
      await page.fill("#bounds-spec", "ksuid");
      await page.click("text=Last 7 days");
      await check("bounds");
    };
    const name = `on a ${colorScheme} ${screen} it fits, and passes axe's accessibility rules`;
    pageTest(name, action, { ...options, colorScheme });
  }
}
