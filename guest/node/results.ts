// Turns what a solution returned into JSON's kinds of value, by its structure alone: its toJSON
// and valueOf are never asked.

import { Encoder, TooLarge } from "./wire";

const DEEPEST = 1000;
const MOST_ITEMS = 8_000_000;

/** The event that carries `result`. Getters and generators run here, and may throw. */
export function encodeResult(result: unknown): Encoder {
  const out = new Encoder();
  let items = 0;

  function write(value: unknown, depth: number): void {
    if (depth > DEEPEST) throw new TooLarge(`the result is nested more than ${DEEPEST} deep`);
    if (++items > MOST_ITEMS) throw new TooLarge(`the result has more than ${MOST_ITEMS} items`);
    if (typeof value === "function" || typeof value === "symbol") {
      out.text("?", `<${typeof value}>`);
    } else if (typeof value !== "object" || value === null) {
      out.plain(value);
    } else if (value instanceof Map) {
      writeMap(value, depth);
    } else if (value instanceof String) {
      out.plain(String.prototype.valueOf.call(value));
    } else if (value instanceof Date) {
      out.plain(Date.prototype.toISOString.call(value));
    } else if (Symbol.iterator in value) {
      const place = out.open("[");
      let count = 0;
      for (const item of value as Iterable<unknown>) {
        write(item, depth + 1);
        count++;
      }
      out.fill(place, count);
    } else if (Object.prototype.toString.call(value) === "[object Object]") {
      writeMap(
        Object.entries(value).filter(([, item]) => item !== undefined),
        depth,
      );
    } else {
      out.text("?", Object.prototype.toString.call(value));
    }
  }

  function writeMap(entries: Iterable<[unknown, unknown]>, depth: number): void {
    out.tag("{");
    for (const [key, item] of entries) {
      write(String(key), depth + 1);
      write(item, depth + 1);
    }
    out.tag("0");
  }

  write(["value", result], 0);
  return out;
}
