import assert from "node:assert/strict";
import { test } from "node:test";
import mongoose from "mongoose";
import * as sortid from "sortid";

const { druuid, scheme, ulid } = sortid;
const ULID = "01ARZ3NDEKTSV4RRFFQ69G5FAV";
const validate = (ids, value) => ids["~standard"].validate(value);

test("every scheme is a Standard Schema", () => {
  const schemes = Object.values(sortid).filter((value) => value.spec);
  assert.ok(schemes.length > 20);
  for (const ids of schemes) {
    assert.equal(ids["~standard"].version, 1);
    assert.equal(ids["~standard"].vendor, "sortid");
    assert.equal(validate(ids, "not an id").issues.length, 1);
  }
});

test("a valid id comes out in its scheme's form", () => {
  assert.deepEqual(validate(ulid, ULID.toLowerCase()), { value: ULID });
  assert.deepEqual(validate(ulid, ulid.parse(ULID)), { value: ULID });
  assert.deepEqual(validate(druuid, "11142943683383068069"), { value: 11142943683383068069n });
  const bytes = validate(scheme("objectid form=bytes"), "01".repeat(12));
  assert.deepEqual(bytes, { value: new Uint8Array(12).fill(1) });
  // The example of a UUID and its TypeID in the TypeID specification.
  const lenient = scheme("typeid", { prefix: "prefix", accept: "any" });
  assert.deepEqual(validate(lenient, "01890a5d-ac96-774b-bcce-b302099a8057"), {
    value: "prefix_01h455vb4pex5vsknk084sn02q",
  });
});

test("anything else is an issue, with the message of parse", () => {
  const values = ["", "?", scheme("typeid prefix=user")(), 2 ** 60, null, undefined, {}, Symbol()];
  for (const ids of [ulid, druuid, scheme("typeid prefix=order")]) {
    for (const value of [...values, sortid.xid.parse(sortid.xid())]) {
      const { issues, ...rest } = validate(ids, value);
      assert.deepEqual(rest, {});
      assert.throws(() => ids.parse(value), { message: issues[0].message });
    }
  }
});

test("a scheme as Mongoose's default gets a message that shows the cure", async () => {
  const Note = mongoose.model(
    "Note",
    new mongoose.Schema({ _id: { type: String, default: ulid } }),
  );
  await assert.rejects(async () => new Note().validate(), /\(\) => ulid\(\)/);
});
