// Finds a test file that stopped halfway, waiting for a promise that never settles: Node would
// just end, with code 0.
//
// It watches the promises that the test file makes before the first turn of the event loop, such
// as that of `main()`. One that is chained on passes the duty to the next in the chain, so the
// loser of a `Promise.race` may stay pending.

import { inspect } from "util";
import { promiseHooks } from "v8";
import { CallSite, Failure, Sources, callers } from "../sources";

/** Each look at the stack takes microseconds, and a solution may make millions of promises. */
const MOST_INSPECTED = 20_000;
const CHAINING = ["then", "catch", "finally"];

export const NEVER_SETTLES: Failure = {
  status: "incomplete",
  message: "the tests are waiting for a promise that never settles",
};

const isDriver = (frame: CallSite): boolean => frame.getFileName() === __filename;

export function watchPromises(sources: Sources): { stop(): void; unsettled(): Failure | null } {
  const bodies = new Set<Promise<unknown>>(); // Of async functions, and what follows from them.
  const chains = new Set<Promise<unknown>>(); // Any other `then`.
  let hasBodies = false;
  let inspected = 0;

  function made(promise: Promise<unknown>, parent?: Promise<unknown>): void {
    const followsBody = parent !== undefined && bodies.has(parent);
    if (!followsBody && ++inspected > MOST_INSPECTED) return;
    const frames = callers(made, 12).filter((frame) => !frame.getFileName()?.startsWith("node:"));
    const roles = frames.map((frame) => sources.roleOf(frame));
    // A sealed solution's promises are made by the driver.
    const ofDriver = frames.slice(0, roles.findIndex(Boolean)).some(isDriver);
    const ofTests = roles.some(Boolean) && !roles.includes("solution") && !ofDriver;
    // What the user's code called to make this promise; nothing for `async` and `await`.
    const builtin = frames[roles.findIndex(Boolean) - 1] as CallSite | undefined;
    if (parent) {
      // An `await` names the promise of its own function as the parent, too.
      if (ofTests && !builtin) return;
      bodies.delete(parent);
      chains.delete(parent);
      const chained = ofTests && CHAINING.includes(builtin?.getFunctionName() ?? "");
      if (chained) (followsBody ? bodies : chains).add(promise);
    } else if (ofTests && !builtin?.isConstructor()) {
      bodies.add(promise);
      hasBodies ||= !builtin;
    }
  }

  const stop = promiseHooks.onInit(made);
  return {
    stop: () => stop(),
    unsettled() {
      // Inside an async test, a `then` that is never called may be the very thing it checks.
      const awaited = hasBodies ? [...bodies] : [...bodies, ...chains];
      const isPending = (promise: Promise<unknown>): boolean =>
        /^\w+ \{\s*<pending>/.test(inspect(promise, { depth: 0, customInspect: false }));
      if (!awaited.some(isPending)) return null;
      return NEVER_SETTLES;
    },
  };
}
