// One check per row of tests/vectors.json. It uses nothing of Node's, so a browser can run it too.

const NATIVE_TYPES = {
  int: "BigInt",
  signed: "BigInt",
  shifted: "BigInt",
  bytes: "Uint8Array",
  guid: "Uint8Array",
};

function spell(value) {
  if (value === null) return null;
  if (!(value instanceof Uint8Array)) return String(value);
  return Array.from(value, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

function same(what, actual, expected) {
  if (actual !== expected) throw new Error(`${what} is ${actual}, expected ${expected}`);
}

function sameFields(actual, expected) {
  for (const [name, value] of Object.entries(expected)) same(name, String(actual[name]), value);
}

function sections({ SortidError, find, findDamaged, identify, scheme }, testing) {
  function fails(code, action) {
    let result;
    try {
      result = action();
    } catch (error) {
      if (!(error instanceof SortidError)) throw error;
      same(`the code of "${error.message}"`, error.code, code);
      return error;
    }
    throw new Error(`got ${result}, expected a ${code} error`);
  }

  function gives(row, expected, action) {
    if (row.error) fails(row.error, action);
    else same("the value", spell(action()), expected);
  }

  function takeStep(ids, step, history) {
    if (step.clock !== undefined) testing.setClock(ids, new Date(step.clock));
    const at = step.at === undefined ? undefined : new Date(step.at);
    const make = () => (step.count === 1 ? [at ? ids.at(at) : ids()] : ids.many(step.count, at));
    if (step.error) return fails(step.error, make);

    const values = make();
    same("the count", values.length, step.count);
    for (const value of values) {
      const id = ids.parse(value);
      same(`a repeat of ${id}`, history.seen.has(spell(value)), false);
      history.seen.add(spell(value));
      if (step.increasing && history.last) same(`the order of ${id}`, id.compare(history.last), 1);
      history.last = id;
    }
    if ("unix_ms" in step) same("unixMs", history.last.unixMs, step.unix_ms);
    if ("fields" in step) sameFields(history.last.fields, step.fields);
    if ("value" in step) same("the value", spell(values.at(-1)), step.value);
  }

  return {
    valid(row) {
      const ids = scheme(row.spec);
      const id = ids.parse(row.input);
      same("value", spell(id.value), row.value);
      same("the type", id.value.constructor.name, NATIVE_TYPES[row.form] ?? "String");
      same("text", id.text, row.text);
      same("bytes", spell(id.bytes), row.hex);
      same("int", spell(id.int), row.int);
      same("prefix", id.prefix, row.prefix);
      same("unixMs", id.unixMs, row.unix_ms);
      same("time", id.time && id.time.getTime(), row.unix_ms);
      same("fields", Object.keys(id.fields).sort().join(), Object.keys(row.fields).sort().join());
      sameFields(id.fields, row.fields);
      same("equality with its value", ids.parse(id.value).equals(id), true);
      same("isValid", ids.isValid(row.input), true);
      if (row.unix_ms === null) fails("unsupported", () => ids.unixMs(row.input));
      else same("the scheme's unixMs", ids.unixMs(row.input), row.unix_ms);
    },
    invalid(row) {
      const ids = scheme(row.spec);
      fails(row.error, () => ids.parse(row.input));
      same("isValid", ids.isValid(row.input), false);
    },
    named(row) {
      gives(row, row.value, () => scheme(row.spec)(row.name));
    },
    bounds(row) {
      const ids = scheme(row.spec);
      gives(row, row.min, () => ids.minForTime(new Date(row.unix_ms)));
      gives(row, row.max, () => ids.maxForTime(new Date(row.unix_ms)));
    },
    convert(row) {
      const id = scheme(row.spec).parse(row.input);
      gives(row, row.value, () => id.to(row.to));
    },
    step(row) {
      const id = scheme(row.spec).parse(row.input);
      gives(row, row.value, () => id[row.direction]().value);
    },
    build(row) {
      const ids = scheme(row.spec);
      const fields = Object.entries(row.fields).map(([name, value]) => [name, BigInt(value)]);
      gives(row, row.value, () => ids.build(Object.fromEntries(fields)));
    },
    specs(row) {
      if (!row.error) return same("the spec", scheme(row.spec).spec, row.canonical);
      const { message } = fails(row.error, () => scheme(row.spec));
      same(`"${row.mentions}" in "${message}"`, message.includes(row.mentions), true);
    },
    identify(row) {
      const names = identify(row.input).map((id) => id.scheme);
      same("the first match", names[0] ?? null, row.first);
      for (const name of row.includes) same(`${name} among ${names}`, names.includes(name), true);
    },
    find(row) {
      const textOf = ({ start, end }) => row.input.slice(start, end);
      const matches = find(row.input, row.spec);
      same("the list", matches.map(textOf).join(), row.matches.map(({ text }) => text).join());
      row.matches.forEach((expected, i) => {
        const { id, certain } = matches[i];
        same("certain", certain, expected.certain);
        if ("scheme" in expected) same("the scheme", id.scheme, expected.scheme);
        if ("unix_ms" in expected) same("unixMs", id.unixMs, expected.unix_ms);
      });
      same("the damaged", findDamaged(row.input, row.spec).map(textOf).join(), row.damaged.join());
    },
    generate(row) {
      const ids = testing.scheme(row.spec, new Date(row.now), BigInt(row.seed));
      const history = { seen: new Set(), last: null };
      for (const step of row.steps) takeStep(ids, step, history);
    },
  };
}

/** Gives `{ section, row, check }` for every row. `check()` throws if the row fails. */
export function checksFor(sortid, testing, vectors) {
  const checks = sections(sortid, testing);
  const names = Object.keys(vectors).filter((name) => name !== "sources");
  same("the list of sections", names.toSorted().join(), Object.keys(checks).sort().join());
  return names.flatMap((section) =>
    vectors[section].map((row) => ({ section, row, check: () => checks[section](row) })),
  );
}

/** Runs the checks, and describes each row that fails. */
export function failuresOf(checks) {
  return checks.flatMap(({ section, row, check }) => {
    try {
      check();
      return [];
    } catch (error) {
      return [`${section} ${JSON.stringify(row).slice(0, 200)}: ${error.message}`];
    }
  });
}
