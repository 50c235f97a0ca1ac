// The objects that have crossed, and which of them are looked at for changes before each message.
//
// Looking at all of them every time would make a long test quadratic. So each message earns some
// credit, which is spent on the copies that crossed most recently. A test of ordinary length never
// runs out of it.

import { Kind, State, Visible } from "./state";

const FIRST_CREDIT = 8_000_000;
const CREDIT_PER_MESSAGE = 1500;
const COST_OF_PLAIN_DATA = 15;
const COST_OF_AN_OBJECT = 60;
const MOST_PINNED = 48;
const MOST_LIVELY = 16;
const MOST_KEPT = 4_000_000;

export interface Entry {
  id: number; // Positive for an object of the tests.
  value: object;
  kind: Kind;
  isOwn: boolean;
  /** A function, a prototype or a module, as opposed to data. */
  isCode: boolean;
  visible: Visible;
  state?: State; // As the other side knows it. A handle has none.
  place?: number; // In `recent`.
  lookedAt: number; // The number of a message.
}

const costOf = ({ kind, state }: Entry): number =>
  (kind === "array" || kind === "object" ? COST_OF_PLAIN_DATA : COST_OF_AN_OBJECT) +
  (state ? state.items.length + 2 * state.properties.length + bytesIn(state) : 0);

const bytesIn = ({ items }: State): number =>
  items.length === 1 && typeof items[0] === "string" ? items[0].length >> 3 : 0;

/** A class, or a prototype that has methods. Every plain function has an empty one. */
export function isClassPart(value: object, isPrototype: boolean): boolean {
  if (typeof value !== "function") return isPrototype && Reflect.ownKeys(value).length > 1;
  return Reflect.getOwnPropertyDescriptor(value, "prototype")?.writable === false;
}

export class Ledger {
  private readonly byId = new Map<number, Entry>();
  private readonly byValue = new Map<unknown, Entry>();
  private readonly pinned = new Set<Entry>();
  private readonly lively = new Set<Entry>();
  private recent: (Entry | undefined)[] = [];
  private credit = FIRST_CREDIT;
  private traffic = 0;

  withId(id: unknown): Entry | undefined {
    return this.byId.get(id as number);
  }

  of(value: unknown): Entry | undefined {
    return this.byValue.get(value);
  }

  add(entry: Entry): void {
    this.byId.set(entry.id, entry);
    this.byValue.set(entry.value, entry);
  }

  /** Modules and classes are looked at whatever the credit. */
  pin(entry: Entry): void {
    if (this.pinned.size < MOST_PINNED) this.pinned.add(entry);
  }

  touch(entry: Entry): void {
    if (entry.place !== undefined) this.recent[entry.place] = undefined;
    entry.place = this.recent.push(entry) - 1;
    this.traffic += costOf(entry);
  }

  /** A small object that has changed once is likely to again, so it is due for a good while. */
  noteChange(entry: Entry): void {
    if (costOf(entry) > CREDIT_PER_MESSAGE) return;
    this.lively.delete(entry);
    this.lively.add(entry);
    if (this.lively.size > MOST_LIVELY) this.lively.delete(this.lively.values().next().value!);
  }

  /** Spends credit. */
  due(): Entry[] {
    const due = [...this.pinned, ...this.lively];
    const budget = CREDIT_PER_MESSAGE + this.credit / 100;
    let spent = 0;
    for (let at = this.recent.length - 1; at >= 0 && spent < budget; at--) {
      const entry = this.recent[at];
      const fits = entry !== undefined && spent + costOf(entry) <= budget;
      spent += fits ? costOf(entry) : 1;
      if (fits) due.push(entry);
    }
    this.credit = Math.max(0, this.credit + CREDIT_PER_MESSAGE - spent);
    return due;
  }

  /** The ids of the oldest data, once there is too much. Such an object would cross as a new one. */
  surplus(): number[] {
    if (this.traffic < MOST_KEPT) return [];
    this.traffic = 0;
    let kept = 0;
    const isSurplus = (entry: Entry): boolean => {
      const isData =
        entry.kind !== "object" ||
        Object.getPrototypeOf(Object.getPrototypeOf(entry.value) ?? {}) === null;
      const hasRoom = kept < MOST_KEPT;
      kept += costOf(entry);
      return !hasRoom && isData && !entry.isCode && entry.kind !== "promise";
    };
    return this.entries()
      .reverse()
      .filter(isSurplus)
      .map((entry) => entry.id);
  }

  forget(ids: unknown[]): void {
    for (const id of ids) {
      const entry = this.withId(id);
      if (entry?.place !== undefined) this.recent[entry.place] = undefined;
      this.lively.delete(entry!);
      this.byValue.delete(entry?.value);
      this.byId.delete(id as number);
    }
    if (ids.length === 0 && this.recent.length < 2 * this.byId.size + 1000) return;
    this.recent = this.entries();
    this.recent.forEach((entry, place) => (entry!.place = place));
  }

  private entries(): Entry[] {
    return this.recent.filter((entry) => entry !== undefined);
  }
}
