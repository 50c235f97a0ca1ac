// Takes in a message: makes the objects that it introduces, and applies its changes.
//
// In the tests' process the message is hostile. Whatever is wrong with it throws, and that ends the
// run, so no step here has to leave things in order.

import { isObject } from "../host";
import { Entry, isClassPart } from "./ledger";
import { Change, Introduction, Message, Side, WELL_KNOWN, Wire, visibleIn } from "./message";
import { HOLE, Key, Kind, State, descriptorAt, makeEmpty, readState, writeState } from "./state";

const LONGEST_CHAIN = 100;

/** Makes what stands for an object that cannot be copied. */
export interface StandIns {
  newFunction(isConstructor: boolean): Function;
  newPromise(): Promise<unknown>;
  newHandle(isArray: boolean, isProxy: boolean): object;
  /** The object that holds the prototype of `value`: itself, unless it is a handle. */
  bodyOf(value: object): object;
}

function demand(condition: boolean, fault: string): asserts condition {
  if (!condition) throw new TypeError(fault);
}

function listOf<Item>(list: Item[]): Item[] {
  demand(Array.isArray(list), "a list is expected");
  return list;
}

export class Reader {
  constructor(
    private readonly side: Side,
    private readonly standIns: StandIns,
  ) {}

  read(message: unknown): [operation: string, values: unknown[]] {
    const [operation, values, introductions, changes, forgotten] = listOf(
      message as Message,
    ) as Message;
    demand(typeof operation === "string", "an operation is expected");
    demand(listOf(forgotten).length === 0 || !this.side.policy.isTests, "only the tests forget");
    this.side.ledger.forget(forgotten);
    const entries = listOf(introductions).map((introduction) => this.create(introduction));
    for (const change of listOf(changes)) this.apply(change);
    demand(
      entries.every((entry) => entry.kind === "handle" || entry.state !== undefined),
      "no content",
    );
    return [operation, listOf(values).map((value) => this.decode(value))];
  }

  /** Only the properties that the policy lets the other side set. */
  admit(properties: unknown[]): unknown[] {
    demand(properties.length % 4 === 0, "a property is cut short");
    const admitted: unknown[] = [];
    for (let at = 0; at < properties.length; at += 4) {
      const key = properties[at];
      demand(typeof key === "string" || typeof key === "symbol", "a key is expected");
      if (this.side.policy.admits(key, descriptorAt(properties, at))) {
        admitted.push(key, properties[at + 1], properties[at + 2], properties[at + 3]);
      }
    }
    return admitted;
  }

  private create(introduction: Introduction): Entry {
    const { ledger, policy } = this.side;
    const [id, kind, isCode, prototype, details] = listOf(introduction) as Introduction;
    demand(this.isOthers(id) && !ledger.withId(id), "that id is not free");
    const plain = listOf(details).map((detail) => this.decode(detail));
    demand(!plain.some(isObject), "a detail is no object");
    const value = this.make(kind, plain);
    if (kind === "function" || kind === "error") policy.received(value, String(plain[0]));
    const entry: Entry = {
      id,
      value,
      kind,
      isOwn: false,
      isCode: isCode === true,
      visible: visibleIn(kind),
      lookedAt: 0,
    };
    // A prototype is introduced before its heirs, so no chain can loop or change later.
    this.inherit(entry, prototype);
    ledger.add(entry);
    return entry;
  }

  private make(kind: Kind, details: unknown[]): object {
    if (kind === "function") return this.standIns.newFunction(details[1] === true);
    if (kind === "promise") return this.standIns.newPromise();
    if (kind === "handle") return this.standIns.newHandle(details[0] === true, details[1] === true);
    return makeEmpty(kind, details, this.side.realm);
  }

  /** An object keeps its first prototype, and one of a builtin kind stays an heir of its own. */
  private inherit(entry: Entry, wire: Wire): void {
    const { names } = this.side;
    const named = Array.isArray(wire) && wire[0] === "name";
    const prototype = named ? names.prototypeNamed(String(wire[1])) : this.decode(wire);
    if (prototype !== null && !isObject(prototype)) return;
    const body = this.standIns.bodyOf(entry.value);
    const own: object = Object.getPrototypeOf(body);
    if (prototype === own) return;
    let isHeir = !names.isFixed(own);
    let length = 0;
    for (let above = prototype; above; above = Object.getPrototypeOf(above)) {
      demand(++length < LONGEST_CHAIN, "there are too many prototypes");
      isHeir ||= above === own;
    }
    if (isHeir) Object.setPrototypeOf(body, prototype);
  }

  private apply(change: Change): void {
    const { ledger, policy } = this.side;
    const [id, items, properties, lock] = listOf(change) as Change;
    const entry = ledger.withId(id);
    demand(entry !== undefined && entry.kind !== "handle", "there is no such copy");
    const state: State = {
      items: listOf(items).map((item) =>
        entry.kind === "array" && isHole(item) ? HOLE : this.decode(item),
      ),
      properties: this.admit(listOf(properties).map((item) => this.decode(item))),
      lock,
    };
    if (policy.isTests && entry.isOwn && entry.isCode) return;
    const accepted = policy.accepts(entry.value);
    const before = entry.state;
    writeState(entry.value, entry.kind, state, (key: Key) => entry.visible(key) && accepted(key));
    entry.state = readState(entry.value, entry.kind, entry.visible);
    ledger.touch(entry);
    if (!before && entry.isCode && isClassPart(entry.value, true)) ledger.pin(entry);
    policy.changed(entry.value, entry.isOwn, before, entry.state);
  }

  private decode(wire: Wire): unknown {
    if (typeof wire !== "object" || wire === null) return wire;
    const [tag, first, second] = listOf(wire);
    switch (tag) {
      case "u":
        return undefined;
      case "number":
        return Number(first);
      case "big":
        return BigInt(`0x${first}`);
      case "-big":
        return -BigInt(`0x${first}`);
      case "known":
        return WELL_KNOWN.get(String(first));
      case "for":
        return Symbol.for(String(first));
      case "symbol":
        return this.symbol(first, second);
      case "name":
        return (
          this.side.names.valueNamed(String(first)) ?? Object.freeze({ unavailable: String(first) })
        );
      default: {
        const entry = this.side.ledger.withId(first);
        demand(tag === "id" && entry !== undefined, "there is no such value");
        return entry.value;
      }
    }
  }

  private symbol(id: unknown, description: unknown): unknown {
    const { symbols } = this.side;
    demand(typeof id === "number", "an id is expected");
    if (!symbols.has(id)) {
      demand(this.isOthers(id), "there is no such symbol");
      const symbol = Symbol(description === null ? undefined : String(description));
      symbols.set(id, symbol).set(symbol, id);
    }
    return symbols.get(id);
  }

  private isOthers(id: number): boolean {
    return Number.isSafeInteger(id) && (this.side.policy.isTests ? id < 0 : id > 0);
  }
}

const isHole = (wire: Wire): boolean => Array.isArray(wire) && wire[0] === "hole";
