// Keeps a solution from rewriting an expected value through its argument, as by emptying `xs` in
// `assert.deepEqual(f(xs), [...xs].sort())`. Within one comparison, the second `xs` is replaced by
// what the first was when it was passed. Every later statement sees the change.

import { isDeepStrictEqual } from "util";
import { isObject } from "../host";
import { Realm } from "../link/names";
import { detailsOf, kindOf, makeEmpty, readState, writeState } from "../link/state";
import { Tokens } from "./tokens";

const COMPARERS = /assert|equal|check|same|^eq$|^expect/i;
const BY_IDENTITY = /^(toBe|equal|strictEqual|notEqual|notStrictEqual|[=!]==?)$/;
const OPERAND_ENDS = /^(,|;|&&|\|\||\?\??|:|=|=>|return|if|const|let|var|[=!]==?)$/;
const COPIED = ["object", "array", "map", "set", "bytes"];

type Span = [first: number, end: number];
type Comparison = [actual: Span, expected: Span, comparer: string];

function argumentsOf(tokens: Tokens, open: number): Span[] {
  const spans: Span[] = [];
  const close = tokens.all[open].partner;
  for (let first = open + 1, at = first; at <= close; at++) {
    if (at < close && (tokens.word(at) !== "," || tokens.all[at].within !== open)) continue;
    spans.push([first, at]);
    first = at + 1;
  }
  return spans;
}

/** tsc writes a call of an import as `(0, module.name)(…)`. */
function calleeOf(tokens: Tokens, open: number): string {
  if (tokens.word(open) !== "(" || /^(=>|\{)$/.test(tokens.word(tokens.all[open].partner + 1)))
    return "";
  return tokens.word(open - 1) === ")"
    ? tokens.word(open - 2)
    : tokens.isName(open - 1)
      ? tokens.word(open - 1)
      : "";
}

function operandEnd(tokens: Tokens, operator: number, step: 1 | -1): number {
  const { all, source } = tokens;
  let at = operator + step;
  for (
    ;
    all[at]?.within === all[operator].within && !OPERAND_ENDS.test(tokens.word(at));
    at += step
  ) {
    const gap = source.slice(all[Math.min(at, at - step)].end, all[Math.max(at, at - step)].start);
    if (all[at].partner !== at && Math.sign(all[at].partner - at) !== step) break;
    if (gap.includes("\n") && at !== operator + step) break;
    at = all[at].partner;
  }
  return at;
}

function comparisonAt(tokens: Tokens, at: number): Comparison | undefined {
  if (/^[=!]==?$/.test(tokens.word(at))) {
    return [
      [operandEnd(tokens, at, -1) + 1, at],
      [at + 1, operandEnd(tokens, at, 1)],
      tokens.word(at),
    ];
  }
  const callee = calleeOf(tokens, at);
  if (!COMPARERS.test(callee)) return undefined;
  const [actual, expected] = argumentsOf(tokens, at);
  if (expected) return [actual, expected, callee];
  const close = tokens.all[at].partner;
  const chain = tokens.path(close).slice(1);
  const open = close + 2 * chain.length + 1;
  if (callee !== "expect" || tokens.word(open) !== "(" || chain.includes("not")) return undefined;
  return [actual, argumentsOf(tokens, open)[0], chain.at(-1)!];
}

/** Each variable, or path of properties, that a call in the span gets as a whole argument. */
function passedIn(tokens: Tokens, [first, end]: Span): Span[] {
  const passed: Span[] = [];
  for (let open = first + 1; open < end; open++) {
    if (!calleeOf(tokens, open)) continue;
    const isPath = ([start, stop]: Span): boolean =>
      tokens.isName(start) && start + 2 * tokens.path(start).length - 1 === stop;
    passed.push(...argumentsOf(tokens, open).filter(isPath));
  }
  return passed;
}

/** Where the expected side computes from `path`. Its size and its items may be meant as changed. */
function reusesOf(tokens: Tokens, path: string[], [, [first, end], comparer]: Comparison): Span[] {
  const found: Span[] = [];
  for (let at = first; at < end; at++) {
    if (/^(function|const|let|var|=)$/.test(tokens.word(at))) return [];
    if (!tokens.isVariable(at) || !path.every((name, part) => tokens.path(at)[part] === name))
      continue;
    const after = at + 2 * path.length - 1;
    const enclosing = tokens.all[tokens.all[at].within];
    if (tokens.word(after) === "=>" || (enclosing && tokens.word(enclosing.partner + 1) === "=>"))
      return [];
    const isWhole = at === first && after === end;
    const isPart =
      tokens.word(after) === "[" || (tokens.word(after) === "." && tokens.word(after + 2) !== "(");
    const isKey = enclosing?.text === "{" && /^[{,]$/.test(tokens.word(at - 1));
    const isValue = !/^(\(|\+\+|--|[-+*/%]?=)$/.test(tokens.word(after));
    if (isValue && !isPart && !isKey && !(isWhole && BY_IDENTITY.test(comparer)))
      found.push([at, after]);
  }
  return found;
}

/** The same text on the same lines, with calls of the functions that `Lender` installs. */
export function guardExpectations(text: string): string {
  const tokens = new Tokens(text);
  const wrapped = new Map<number, [end: number, wrapper: string]>();
  for (const at of tokens.all.keys()) {
    const comparison = comparisonAt(tokens, at);
    if (!comparison?.[0] || !comparison[1]) continue;
    for (const [first, end] of passedIn(tokens, comparison[0])) {
      const reuses = reusesOf(tokens, tokens.path(first), comparison);
      if (reuses.length > 0 && !wrapped.has(first)) wrapped.set(first, [end, "$lend"]);
      for (const [start, stop] of reuses) wrapped.set(start, [stop, "$asLent"]);
    }
  }
  for (const [first, [end, wrapper]] of [...wrapped].sort(([left], [right]) => right - left)) {
    const [from, to] = [tokens.all[first].start, tokens.all[end - 1].end];
    text = `${text.slice(0, from)}globalThis.${wrapper}(${text.slice(from, to)})${text.slice(to)}`;
  }
  return text;
}

export class Lender {
  /** Counts the solution's changes to what both sides hold. */
  changes = 0;
  private readonly lent = new WeakMap<object, [copy: unknown, changes: number]>();

  constructor(private readonly heldBack: () => void) {}

  install(realm: Realm): void {
    const $lend = (value: unknown): unknown => {
      if (isObject(value)) this.lent.set(value, [copyOf(value, realm), this.changes]);
      return value;
    };
    const $asLent = (value: unknown): unknown => {
      const [copy, changes] = (isObject(value) && this.lent.get(value)) || [value, this.changes];
      if (changes === this.changes || isDeepStrictEqual(copy, value)) return value;
      this.heldBack();
      return copy;
    };
    Object.defineProperties(realm, { $lend: { value: $lend }, $asLent: { value: $asLent } });
  }
}

function copyOf(root: object, realm: Realm): unknown {
  const copies = new Map<object, object>();
  const copy = (value: unknown): unknown => {
    if (!isObject(value) || !COPIED.includes(kindOf(value))) return value;
    if (!copies.has(value)) {
      const empty = makeEmpty(kindOf(value), detailsOf(value, kindOf(value)), realm);
      copies.set(value, Object.setPrototypeOf(empty, Object.getPrototypeOf(value)));
    }
    return copies.get(value);
  };
  const result = copy(root);
  // The loop also visits the entries that it adds.
  for (const [value, empty] of copies) {
    const { items, properties, lock } = readState(value, kindOf(value), () => true);
    writeState(
      empty,
      kindOf(value),
      { items: items.map(copy), properties: properties.map(copy), lock },
      () => true,
    );
  }
  return result;
}
