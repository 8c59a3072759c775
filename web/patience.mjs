// A time limit for the package's calls, which would otherwise wait out a full tick however long.
// The package keeps the Date.now that it finds on import, so this module must load before it.

const { now } = Date;
let check = () => {};

Date.now = () => {
  check();
  return now();
};

/**
 * @template T
 * @param {number} limitMs
 * @param {string} complaint thrown when the time is up
 * @param {() => T} action
 */
export function within(limitMs, complaint, action) {
  const deadline = performance.now() + limitMs;
  check = () => {
    if (performance.now() > deadline) throw new Error(complaint);
  };
  try {
    return action();
  } finally {
    check = () => {};
  }
}
