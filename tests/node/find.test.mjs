// What the vector file cannot say of `find` and of forms: JavaScript's own strings and values.

import assert from "node:assert/strict";
import { test } from "node:test";
import { find, findDamaged, scheme, ulid } from "sortid";
import { assertFails } from "./support.mjs";

const ULID = "01ARZ3NDEKTSV4RRFFQ69G5FAV";

test("places are indices of the string, whatever comes before", () => {
  for (const gap of [" ", "é", "語", "😀", "\ud83d", "\ude00", "\ude00\ud83d", "\0", "\ufeff"]) {
    const text = `${gap}${ULID}${gap}${gap} 1.23457E+18 ${gap}${ULID}${gap}`;
    const places = [text.indexOf(ULID), text.lastIndexOf(ULID)].map((at) => [at, at + 26]);
    assert.deepEqual(
      find(text).map(({ start, end }) => [start, end]),
      places,
    );
    const [{ start, end, message }] = findDamaged(text);
    assert.equal(text.slice(start, end), "1.23457E+18");
    assert.match(message, /spreadsheet/);
  }
});

test("a long text is searched whole", () => {
  const ids = ulid.many(5000);
  const text = ids.join(" 😀 ");
  const matches = find(text);
  assert.deepEqual(
    matches.map(({ id }) => id.value),
    ids,
  );
  assert.equal(matches.at(-1).end, text.length);
});

test("a scheme or a spec decides what is found, and its form", () => {
  const text = `${ULID} 175928847299117063`;
  for (const given of ["discord", scheme("discord")]) {
    assert.deepEqual(
      find(text, given).map(({ id }) => id.value),
      [175928847299117063n],
    );
  }
  assert.equal(find(`x order_${ULID}`, "ulid prefix=order")[0].id.value, `order_${ULID}`);
  assert.deepEqual(find(text, null), find(text));
});

test("a remark stands beside the reading that it explains", () => {
  // RFC 9562's example of version 1, as MySQL's UUID_TO_BIN(uuid, 1) stores it.
  const [{ id, readings, remarks }] = find("0x11EC9414C232AB00B3C89F6BDECED846");
  assert.equal(id, readings[0]);
  assert.equal(remarks.length, readings.length);
  const index = readings.findIndex(({ text }) => text === "c232ab00-9414-11ec-b3c8-9f6bdeced846");
  assert.match(remarks[index], /MySQL/);
  assert.deepEqual(find(ULID)[0].remarks, [null]);
});

test("wrong arguments are refused", () => {
  for (const search of [find, findDamaged]) {
    assert.deepEqual(search(""), []);
    assert.throws(() => search(Buffer.from(ULID)), TypeError);
    assert.throws(() => search(ULID, 0), TypeError);
    assertFails("spec", () => search(ULID, "nothing"));
  }
});

test("a guid is in .NET's order wherever it is a value, and `bytes` stays big-endian", () => {
  const guids = scheme("uuid7 form=guid");
  const text = "017f22e2-79b0-7cc3-98c4-dc0c0c07398f";
  const value = new Uint8Array(Buffer.from("e2227f01b079c37c98c4dc0c0c07398f", "hex"));
  const id = guids.parse(Buffer.from(value));
  assert.deepEqual([id.text, id.value], [text, value]);
  assert.equal(Buffer.from(id.bytes).toString("hex"), text.replaceAll("-", ""));
  assert.deepEqual(scheme("uuid7").parse(text).to(guids), value);
  assert.deepEqual(guids.unixMsMany([value, id]), [1645557742000, 1645557742000]);
  for (const made of [guids.at(id.time), ...guids.many(2, id.time)]) {
    assert.deepEqual(made.subarray(0, 6), value.subarray(0, 6));
  }
  assertFails("invalid", () => guids.parse(id.bytes));
  assertFails("invalid", () => guids.parse(value.subarray(1)), /15 bytes/);
});
