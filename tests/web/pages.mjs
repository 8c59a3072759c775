/* global document, InputEvent */
// Runs the tests of the inspector page in Chromium and in Firefox. Puppeteer drives both, because
// Playwright cannot drive Debian's Firefox. A test also fails on a request, an error or a dialog.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { after, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import puppeteer from "puppeteer-core";

const ADDRESS = pathToFileURL(process.env.SORTID_INSPECTOR).href;
const DOWNLOADS = fs.mkdtempSync(`${process.env.SORTID_INSPECTOR}-downloads-`);
const PATIENCE_MS = 120_000;
export const DESKTOP = { width: 1000, height: 760 };

const BROWSERS = {
  chromium: {
    browser: "chrome",
    args: ["--no-sandbox", "--disable-gpu", "--disable-quic"],
    downloadBehavior: { policy: "allow", downloadPath: DOWNLOADS },
  },
  "firefox-esr": {
    browser: "firefox",
    extraPrefsFirefox: {
      "browser.download.dir": DOWNLOADS,
      "browser.download.folderList": 2,
      "browser.download.alwaysOpenPanel": false,
      // Dark throughout, since Firefox takes no command to switch.
      "layout.css.prefers-color-scheme.content-override": 0,
      // Spare processes only cost time.
      "dom.ipc.processPrelaunch.enabled": false,
    },
  },
};

async function openTab(name) {
  const browser = await puppeteer.launch({
    ...BROWSERS[name],
    executablePath: execFileSync("sh", ["-c", `command -v ${name}`], { encoding: "utf8" }).trim(),
    env: { ...process.env, TZ: "Asia/Tokyo" },
    timeout: PATIENCE_MS,
  });
  const page = await browser.newPage();
  page.setDefaultTimeout(PATIENCE_MS);
  // The ranking depends on the date, so the page always starts on the same one.
  await page.evaluateOnNewDocument(() => {
    const [now, shift] = [Date.now, Date.parse("2027-01-01") - Date.now()];
    Date.now = () => now() + shift;
  });
  const surprises = [];
  page.on("request", (request) => {
    const url = request.url();
    if (url !== ADDRESS && !/^(data|blob):/.test(url)) surprises.push(url);
  });
  page.on("pageerror", (error) => surprises.push(error.message));
  page.on("console", (message) => surprises.push(message.text()));
  page.on("dialog", (dialog) => surprises.push(dialog.message()) && dialog.dismiss());
  return { page, surprises };
}

const tabs = {};
after(async () => {
  for (const tab of Object.values(tabs)) await (await tab).page.browser().close();
});

/** What a test does to a page. Each step is one message, which keeps Firefox's run short. */
function stepsFor(page) {
  const texts = (selector) =>
    page.evaluate(
      (all) => Array.from(document.querySelectorAll(all), (e) => e.textContent),
      selector,
    );
  /** One input event for each field, as pasting gives. */
  const fill = (values) =>
    page.evaluate((entries) => {
      for (const [id, value] of entries) {
        document.getElementById(id).value = value;
        document.getElementById(id).dispatchEvent(new InputEvent("input", { bubbles: true }));
      }
    }, Object.entries(values));
  /** Presses the visible button or summary whose label starts so. */
  const press = (label) =>
    page.evaluate(async (start) => {
      Array.from(document.querySelectorAll("button, summary"))
        .find((each) => each.checkVisibility() && each.textContent.trim().startsWith(start))
        .click();
      await new Promise((resolve) => setTimeout(resolve));
    }, label);

  return {
    page,
    texts,
    fill,
    press,
    text: async (selector) => (await texts(selector))[0],
    paste: (...lines) => fill({ pasted: lines.join("\n") }),
    value: (id) => page.evaluate((id) => document.getElementById(id).value, id),
    isVisible: (selector) =>
      page.evaluate((one) => document.querySelector(one).checkVisibility(), selector),
    async download(selector, name) {
      const file = path.join(DOWNLOADS, name);
      const deadline = Date.now() + PATIENCE_MS;
      await page.click(selector);
      while (!fs.statSync(file, { throwIfNoEntry: false })?.size) {
        assert.ok(Date.now() < deadline, `${name} was not downloaded`);
        await sleep(50);
      }
      const text = fs.readFileSync(file, "utf8");
      fs.rmSync(file);
      return text;
    },
  };
}

export function testIn(browser, title, action) {
  test(`${browser}: ${title}`, async () => {
    const { page, surprises } = await (tabs[browser] ??= openTab(browser));
    surprises.length = 0;
    if (page.viewport().width !== DESKTOP.width) await page.setViewport(DESKTOP);
    await page.goto(ADDRESS);
    await action(stepsFor(page));
    assert.deepEqual(surprises, []);
    assert.equal(page.url(), ADDRESS);
  });
}

/** For what browsers do differently: keys, downloads, the clipboard, zones and the engine. */
export function portableTest(title, action) {
  for (const browser of Object.keys(BROWSERS)) testIn(browser, title, action);
}

/** For the page's own logic, which Firefox repeats only with SORTID_FIREFOX=all. */
export function pageTest(title, action) {
  if (process.env.SORTID_FIREFOX === "all") portableTest(title, action);
  else testIn("chromium", title, action);
}
