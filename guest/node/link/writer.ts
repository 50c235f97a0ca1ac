// Makes a message of some values, with every object that is new to the other side or has changed.

import { isObject } from "../host";
import { TooLarge } from "../wire";
import { Entry, isClassPart } from "./ledger";
import { Change, Introduction, Message, Side, WELL_KNOWN, Wire, visibleIn } from "./message";
import {
  HOLE,
  Kind,
  MOST_ITEMS,
  detailsOf,
  isSameState,
  kindOf,
  readState,
  seemsUnchanged,
} from "./state";

const WELL_KNOWN_NAMES = new Map([...WELL_KNOWN].map(([name, symbol]) => [symbol, name]));

export class Writer {
  private count = 0;
  private lastId = 0;
  private items = 0;
  private queue: Entry[] = [];
  private introductions: Introduction[] = [];
  private changes: Change[] = [];
  private readonly modules = new WeakSet<object>();

  constructor(
    private readonly side: Side,
    private readonly sendsPromise: (promise: Promise<unknown>, isOwn: boolean) => void,
  ) {}

  /** All data that `values` and `lent` lead to is looked at, and other data as the ledger says. */
  write(operation: string, values: unknown[], lent: unknown[], mayForget: boolean): Message {
    const { ledger } = this.side;
    const forgotten = mayForget ? ledger.surplus() : [];
    ledger.forget(forgotten);
    this.count++;
    this.items = 0;
    this.introductions = [];
    this.changes = [];
    const encoded = values.map((value) => this.encode(value));
    for (const value of lent) this.follow(value);
    this.drain();
    for (const entry of ledger.due()) {
      if (entry.lookedAt === this.count || seemsUnchanged(entry.value, entry.kind, entry.state))
        continue;
      entry.lookedAt = this.count;
      if (this.lookAt(entry)) ledger.touch(entry);
      this.drain();
    }
    return [operation, encoded, this.introductions, this.changes, forgotten];
  }

  /** Call this before a module's exports cross. */
  markAsModule(value: unknown): void {
    if (isObject(value) && ["object", "function"].includes(kindOf(value))) this.modules.add(value);
  }

  // A queue instead of recursion, so that a long linked list fits the stack.
  private drain(): void {
    for (let entry; (entry = this.queue.pop());) {
      if (!this.lookAt(entry) && !entry.isCode) {
        for (const item of entry.state!.items) if (typeof item === "object") this.follow(item);
        for (const item of entry.state!.properties) this.follow(item);
      }
      this.side.ledger.touch(entry);
    }
  }

  private follow(value: unknown): void {
    const entry = isObject(value) ? this.side.ledger.of(value) : undefined;
    if (entry) this.enqueue(entry);
  }

  private enqueue(entry: Entry): void {
    if (entry.kind === "handle" || entry.lookedAt === this.count) return;
    entry.lookedAt = this.count;
    this.queue.push(entry);
  }

  /** Whether the object had changed. */
  private lookAt(entry: Entry): boolean {
    const state = readState(entry.value, entry.kind, entry.visible);
    if (entry.state && isSameState(entry.state, state)) return false;
    if (entry.state) this.side.ledger.noteChange(entry);
    entry.state = state;
    this.items += state.items.length + state.properties.length / 4;
    if (this.items > MOST_ITEMS) throw new TooLarge(`a value has more than ${MOST_ITEMS} items`);
    const { properties } = state;
    const isPrototype = (at: number): boolean =>
      entry.kind === "function" && at % 4 === 2 && properties[at - 2] === "prototype";
    this.changes.push([
      entry.id,
      state.items.map((item) => this.encode(item)),
      properties.map((item, at) => this.encode(item, isPrototype(at))),
      state.lock,
    ]);
    return true;
  }

  private encode(value: unknown, isPrototype = false): Wire {
    switch (typeof value) {
      case "string":
      case "boolean":
        return value;
      case "number":
        if (Object.is(value, -0)) return ["number", "-0"];
        return Number.isFinite(value) ? value : ["number", String(value)];
      case "bigint":
        return [value < 0n ? "-big" : "big", (value < 0n ? -value : value).toString(16)];
      case "undefined":
        return ["u"];
      case "symbol":
        return this.encodeSymbol(value);
      default:
        return value === null ? null : this.encodeObject(value as object, isPrototype);
    }
  }

  private encodeSymbol(symbol: symbol): Wire {
    if (symbol === HOLE) return ["hole"];
    const name = WELL_KNOWN_NAMES.get(symbol);
    if (name !== undefined) return ["known", name];
    const key = Symbol.keyFor(symbol);
    if (key !== undefined) return ["for", key];
    const { symbols } = this.side;
    if (!symbols.has(symbol)) {
      const id = this.newId();
      symbols.set(symbol, id).set(id, symbol);
    }
    return ["symbol", symbols.get(symbol) as number, symbol.description ?? null];
  }

  private encodeObject(original: object, isPrototype: boolean): Wire {
    const { ledger, names, policy } = this.side;
    let entry = ledger.of(original);
    if (!entry) {
      const name = names.nameOf(original);
      if (name !== undefined) return ["name", name];
      const value = policy.disguise(original);
      entry = ledger.of(value) ?? this.introduce(value, isPrototype);
    }
    if (entry.kind === "promise" && !entry.isOwn)
      this.sendsPromise(original as Promise<unknown>, false);
    this.enqueue(entry);
    return ["id", entry.id];
  }

  private introduce(value: object, isPrototype: boolean): Entry {
    const { ledger, names, policy } = this.side;
    const isModule = this.modules.has(value);
    let kind = kindOf(value);
    if (kind === "object" && !isPrototype && !isModule && policy.staysHome(value)) kind = "handle";
    const isPrivate = policy.isPrivate(value);
    const entry: Entry = {
      id: this.newId(),
      value,
      kind,
      isOwn: true,
      isCode: isPrototype || isModule || isPrivate || kind === "function",
      visible: isPrivate ? (key) => key === "name" || key === "length" : visibleIn(kind),
      lookedAt: 0,
    };
    ledger.add(entry);
    if (kind !== "handle" && (isModule || isClassPart(value, isPrototype))) ledger.pin(entry);
    if (kind === "promise") this.sendsPromise(value as Promise<unknown>, true);
    const parent = names.parentOf(value);
    const prototype: Wire = parent
      ? ["name", parent]
      : this.encode(Object.getPrototypeOf(value), true);
    const details = this.details(value, kind).map((detail) => this.encode(detail));
    this.introductions.push([entry.id, kind, entry.isCode, prototype, details]);
    return entry;
  }

  private details(value: object, kind: Kind): unknown[] {
    const { policy } = this.side;
    if (kind === "error") return [policy.textOf(value)];
    if (kind === "function") return [policy.textOf(value), Object.hasOwn(value, "prototype")];
    if (kind === "handle") return [Array.isArray(value), kindOf(value) === "handle"];
    return detailsOf(value, kind);
  }

  private newId(): number {
    return this.side.policy.isTests ? ++this.lastId : --this.lastId;
  }
}
