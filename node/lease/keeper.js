"use strict";
// Does the tasks that the core sets for one lease, until it is closed.

const { builtin } = require("../builtin.js");
const { backend } = require("../instance.js");
const { LEASE_DUE, SortidError } = require("../lib/error.js");
const { STEPS_PER_MS } = require("../lib/time.js");
const { describeSafely } = require("./secrets.js");
const { Bell, monotonicMs, within } = require("./timers.js");

const { debuglog } = builtin("util");

/** @import { LeaseHandle } from "../lib/backend" */
/** @import { Link, Source } from "./link" */

const STEP = { rest: 0, read: 1, write: 2, note: 3, warn: 4, end: 5 }; // from sortid.h
const CONNECT_MS = 5000;
const CLOSE_MS = 5000;
const POLL_MS = 50;
// A reseed, a step of the clock or a thawed host makes a round due early, and wakes nobody.
const LONGEST_REST_MS = 1000;

const log = debuglog("sortid");

/** @param {Link | undefined} link */
function drop(link) {
  try {
    link?.drop();
  } catch {
    log("a lease's connection was closed already");
  }
}

class Keeper {
  #lease;
  #source;
  #kind;
  /** @type {Link | undefined} */
  #link;
  #work = new Bell();
  #progress = new Bell();
  #hasEnded = false;
  #giveUpAt = Infinity;
  #isOutOfTime = () => monotonicMs() >= this.#giveUpAt;

  /**
   * @param {LeaseHandle} lease
   * @param {Source} source
   */
  constructor(lease, source) {
    this.#lease = lease;
    this.#source = source;
    this.#kind = source.kind;
    this.#run();
  }

  /** @param {number} [timeoutMs] */
  async ready(timeoutMs) {
    const start = monotonicMs();
    for (let refusal; (refusal = backend.leaseRefusal(this.#lease));) {
      const isHopeless =
        timeoutMs === undefined
          ? refusal.reason !== LEASE_DUE
          : monotonicMs() - start >= timeoutMs || this.#giveUpAt < Infinity;
      if (isHopeless) throw new SortidError(refusal.code, refusal.message);
      await this.#hasten();
    }
  }

  async close() {
    backend.closeLease(this.#lease);
    this.#giveUpAt = Math.min(this.#giveUpAt, monotonicMs() + CLOSE_MS);
    while (!this.#hasEnded) await this.#hasten();
  }

  /** Only this wait keeps the process alive. */
  #hasten() {
    this.#work.ring();
    return this.#progress.sleep(POLL_MS, { keepsAlive: true });
  }

  async #run() {
    while (!this.#hasEnded) {
      const { step, time, text } = backend.nextTask(this.#lease);
      const ms = Math.ceil(Number(time) / Number(STEPS_PER_MS));
      if (step === STEP.read || step === STEP.write) {
        await this.#perform(text, step === STEP.write, ms);
        this.#progress.ring();
      } else if (step === STEP.note || step === STEP.warn) {
        log("%s", text);
      } else {
        this.#disconnect();
        this.#hasEnded = step === STEP.end;
        if (this.#hasEnded) this.#progress.ring();
        else await this.#work.sleep(Math.min(ms, LONGEST_REST_MS), { keepsAlive: false });
      }
    }
  }

  /**
   * @param {string} text
   * @param {boolean} isWrite
   * @param {number} ms
   */
  async #perform(text, isWrite, ms) {
    try {
      if (this.#isOutOfTime()) throw new Error("it did not answer in time");
      const link = this.#link ?? (await this.#connect());
      if (link.kind !== this.#kind) {
        backend.setStore(this.#lease, link.kind);
        this.#kind = link.kind;
        return;
      }
      const { column, changed } = await within(link.run(text, isWrite), ms, this.#isOutOfTime);
      backend.answerTask(this.#lease, column.filter((value) => value !== null).join("\n"), changed);
    } catch (error) {
      this.#disconnect();
      backend.failTask(this.#lease, describeSafely(error, this.#source.secrets));
    }
  }

  async #connect() {
    const opening = Promise.resolve(this.#source.open());
    const connecting = opening.then(async (link) => {
      await link.connect();
      return link;
    });
    try {
      return (this.#link = await within(connecting, CONNECT_MS, this.#isOutOfTime));
    } catch (error) {
      opening.then(drop, () => {}); // now, or whenever a late one comes
      throw error;
    }
  }

  #disconnect() {
    drop(this.#link);
    this.#link = undefined;
  }
}

module.exports = { Keeper };
