// The link's messages, as docs/guest-protocol.md describes them.

import { Ledger } from "./ledger";
import { Names, Realm } from "./names";
import { Key, Kind, Lock, State, Visible } from "./state";

/** JSON's own values stand for themselves. Any other is a tag and what follows it. */
export type Wire =
  string | number | boolean | null | [tag: string, first?: string | number, second?: string | null];

export type Introduction = [
  id: number,
  kind: Kind,
  isCode: boolean,
  prototype: Wire,
  details: Wire[],
];
export type Change = [id: number, items: Wire[], properties: Wire[], lock: Lock];

export type Message = [
  operation: string,
  values: Wire[],
  introductions: Introduction[],
  changes: Change[],
  forgotten: number[],
];

export const WELL_KNOWN = new Map(
  Object.getOwnPropertyNames(Symbol)
    .map((name): [string, unknown] => [name, Reflect.get(Symbol, name)])
    .filter(([, value]) => typeof value === "symbol"),
);

/** How one side differs from the other. Only the tests have anything to guard. */
export interface Policy {
  isTests: boolean;
  /** Whether an object of this side's stays here, and is looked into from afar. */
  staysHome(value: object): boolean;
  /** Whether an object of this side's shows nothing but its class. */
  isPrivate(value: object): boolean;
  /** What is sent in a value's place. */
  disguise(value: object): object;
  /** The properties of an object that the other side may set. */
  accepts(value: object): Visible;
  /** Called with each property that the other side sets, and may refuse it. */
  admits(key: Key, descriptor: PropertyDescriptor): boolean;
  /** Called once the other side has changed an object, or has introduced it. */
  changed(value: object, isOwn: boolean, before: State | undefined, after: State): void;
  /** The stack of an error, or the source of a function, where those are shown. */
  textOf(value: object): string;
  received(value: object, text: string): void;
}

/** What writing and reading messages share. */
export interface Side {
  policy: Policy;
  realm: Realm;
  names: Names;
  ledger: Ledger;
  symbols: Map<symbol | number, symbol | number>; // Both ways, between a symbol and its id.
}

/** Leaves out what the engine keeps in properties: a stack, and a function's callers. */
export function visibleIn(kind: Kind): Visible {
  if (kind === "error") return (key) => key !== "stack";
  return kind === "function" ? (key) => key !== "arguments" && key !== "caller" : () => true;
}
