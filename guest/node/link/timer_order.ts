// Makes timeouts fire in the order that one process would give them. A call over the link can take
// many milliseconds on a busy machine, so a long timeout that was set before it could otherwise
// beat a short one that was set after it.

import { hrtime } from "process";
import { clearTimeout, setTimeout } from "../host";
import { Realm } from "./names";

const readClock = hrtime.bigint;
const milliseconds = (): number => Number(readClock()) / 1e6;

interface Pending {
  deadline: number; // By the clock that stands still during calls.
  retry?: NodeJS.Timeout;
}

export class TimerOrder {
  private readonly pending = new Map<unknown, Pending>();
  private hidden = 0;
  private stoppedAt: number | undefined;

  constructor(realm: Realm) {
    const { setTimeout: set, clearTimeout: clear } = realm;
    const ordered = (callback: Function, delay?: number, ...values: unknown[]): NodeJS.Timeout => {
      if (typeof callback !== "function") return set(callback, delay);
      const timer = set(
        () => this.fire(timer, () => Reflect.apply(callback, timer, values)),
        delay,
      );
      this.pending.set(timer, { deadline: this.now() + (delay! >= 1 ? Math.trunc(delay!) : 1) });
      // A timer that was refreshed or closed has no place in the order any more.
      for (const name of ["refresh", "close"] as const) {
        const value = (): unknown => (
          this.drop(timer),
          Object.getPrototypeOf(timer)[name].call(timer)
        );
        Object.defineProperty(timer, name, { value, writable: true, configurable: true });
      }
      return timer;
    };
    Reflect.set(
      realm,
      "setTimeout",
      Object.defineProperties(ordered, Object.getOwnPropertyDescriptors(set)),
    );
    realm.clearTimeout = (timer) => (this.drop(timer), clear(timer));
  }

  /** Runs a call over the link, with the clock stopped. */
  without<Result>(call: () => Result): Result {
    if (this.stoppedAt !== undefined) return call();
    const began = (this.stoppedAt = milliseconds());
    try {
      return call();
    } finally {
      this.hidden += milliseconds() - began;
      this.stoppedAt = undefined;
    }
  }

  private now(): number {
    return (this.stoppedAt ?? milliseconds()) - this.hidden;
  }

  private drop(timer: unknown): void {
    clearTimeout(this.pending.get(timer)?.retry);
    this.pending.delete(timer);
  }

  private fire(timer: unknown, run: () => void): void {
    const own = this.pending.get(timer);
    if (!own) return run();
    for (const [other, { deadline, retry }] of this.pending) {
      // `clearInterval` and the module "timers" also end a timeout.
      if (deadline >= own.deadline || (!retry && Reflect.get(other as object, "_destroyed")))
        continue;
      own.retry = setTimeout(() => this.fire(timer, run), 1);
      return;
    }
    this.pending.delete(timer);
    this.hidden -= Math.max(0, own.deadline - this.now());
    run();
  }
}
