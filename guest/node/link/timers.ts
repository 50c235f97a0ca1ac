// The solution's timers run in the tests' process. So they fire in the order that one process would
// give them, however busy the machine is, and fake timers govern them too.

import timers from "timers";
import promisedTimers from "timers/promises";
import { promisify } from "util";
import { Realm } from "./names";

const KINDS = ["Timeout", "Interval", "Immediate"] as const;
const ACTIONS = ["clear", "ref", "unref", "refresh"] as const;

type TimerKind = (typeof KINDS)[number];
type Action = (typeof ACTIONS)[number];
type Ask = (operation: string, ...values: unknown[]) => unknown[];

/** In the tests' process. */
export class TimerHost {
  private readonly running = new Map<number, { timer: unknown; clear: Function }>();

  constructor(
    private readonly realm: Realm,
    private readonly fire: (id: number) => void,
  ) {}

  start(id: number, kind: TimerKind, delay: unknown): void {
    if (!KINDS.includes(kind)) return;
    const fire = (): void => {
      if (kind !== "Interval") this.running.delete(id);
      this.fire(id);
    };
    const timer = Reflect.apply(
      this.realm[`set${kind}`],
      undefined,
      kind === "Immediate" ? [fire] : [fire, delay],
    );
    this.running.set(id, { timer, clear: this.realm[`clear${kind}`] });
  }

  act(id: number, action: Action): void {
    const { timer, clear } = this.running.get(id) ?? {};
    if (action === "clear") {
      clear?.(timer);
      this.running.delete(id);
    } else if (ACTIONS.includes(action)) {
      (timer as NodeJS.Timeout | undefined)?.[action]?.();
    }
  }

  clearAll(): void {
    for (const id of this.running.keys()) this.act(id, "clear");
  }
}

/** In the solution's process: replaces the functions of timers, and gives the one that fires. */
export function forwardTimers(ask: Ask, staysHere: () => boolean): (id: number) => void {
  const running = new Map<number, Timeout>();
  let lastId = 0;

  class Timeout {
    #id = 0;
    #isHeld = true;
    readonly #start: () => void;
    readonly #fire: () => void;

    constructor(kind: TimerKind, callback: Function, delay: unknown, values: unknown[]) {
      if (typeof callback !== "function") throw new TypeError("the callback must be a function");
      this.#start = () => {
        running.set((this.#id = ++lastId), this);
        ask("startTimer", this.#id, kind, delay === undefined ? delay : Number(delay));
      };
      this.#fire = () => {
        if (kind !== "Interval") running.delete(this.#id);
        Reflect.apply(callback, this, values);
      };
      this.#start();
    }

    static fire(id: number): void {
      const timer = running.get(id);
      if (timer) timer.#fire();
    }

    ref(): this {
      this.#isHeld = true;
      return this.#act("ref");
    }

    unref(): this {
      this.#isHeld = false;
      return this.#act("unref");
    }

    hasRef(): boolean {
      return this.#isHeld;
    }

    refresh(): this {
      if (running.has(this.#id)) return this.#act("refresh");
      this.#start();
      return this;
    }

    close(): this {
      return running.delete(this.#id) ? this.#act("clear") : this;
    }

    [Symbol.toPrimitive](): number {
      return this.#id;
    }

    #act(action: Action): this {
      ask("actOnTimer", this.#id, action);
      return this;
    }
  }

  const replacements: Record<string, Function> = {};
  for (const kind of KINDS) {
    const setOwn = timers[`set${kind}`] as Function;
    const clearOwn = timers[`clear${kind}`] as Function;
    replacements[`set${kind}`] = (callback: Function, ...rest: unknown[]) =>
      staysHere()
        ? setOwn(callback, ...rest)
        : new Timeout(kind, callback, kind === "Immediate" ? undefined : rest.shift(), rest);
    replacements[`clear${kind}`] = (timer: unknown): void => {
      const found = timer instanceof Timeout ? timer : running.get(Number(timer));
      if (found) found.close();
      else clearOwn(timer);
    };
  }
  const sleepHere = promisedTimers.setTimeout;
  const sleep = (delay?: number, value?: unknown, options?: object): Promise<unknown> =>
    options || staysHere()
      ? sleepHere(delay, value, options)
      : new Promise((wake) => new Timeout("Timeout", wake, delay, [value]));
  Object.assign(replacements.setTimeout, { [promisify.custom]: sleep });
  Object.assign(replacements.setImmediate, { [promisify.custom]: promisedTimers.setImmediate });
  Object.assign(promisedTimers, { setTimeout: sleep });
  Object.assign(timers, replacements);
  Object.assign(globalThis, replacements);
  return Timeout.fire;
}
