// Frames from and to the judge, as in docs/guest-protocol.md.

import fs from "fs";

// Taken now, since tests may mock the module.
export const { readSync, writeSync } = fs;

export const MOST_BYTES = 64 << 20;
const LONE_SURROGATE = /(\p{Surrogate})/u;

/** A result that is past the judge's bounds. */
export class TooLarge extends Error {}

/** The next value, or undefined once the judge has no more. Large integers are bigints. */
export function receive(): unknown {
  const header = read(4);
  const body = header && read(header.readInt32LE(0));
  return body && new Decoder(body).value();
}

/** For the driver's own messages. What a solution returns goes through results.ts. */
export function send(...event: unknown[]): void {
  const encoder = new Encoder();
  encoder.plain(event);
  encoder.send();
}

function read(size: number): Buffer | undefined {
  const bytes = Buffer.allocUnsafe(size);
  for (let filled = 0; filled < size;) {
    const count = readSync(3, bytes, filled, size - filled, null);
    if (count === 0) return undefined;
    filled += count;
  }
  return bytes;
}

/** Sets an own property, even one called __proto__. */
export function define(target: object, key: string, value: unknown): void {
  Object.defineProperty(target, key, {
    value,
    writable: true,
    enumerable: true,
    configurable: true,
  });
}

class Decoder {
  private at = 0;

  constructor(private readonly bytes: Buffer) {}

  value(): unknown {
    const tag = String.fromCharCode(this.bytes[this.at++]);
    switch (tag) {
      case "N":
        return null;
      case "T":
      case "F":
        return tag === "T";
      case "i":
        return this.int32();
      case "l":
        return this.bigInteger();
      case "g":
        return this.bytes.readDoubleLE(this.take(8));
      case "u":
        return this.text();
      case "[":
      case "(":
      case "<":
      case ">": {
        const items: unknown[] = [];
        for (let left = this.int32(); left > 0; left--) items.push(this.value());
        return items;
      }
      case "{": {
        const entries = {};
        while (this.bytes[this.at] !== 0x30) define(entries, String(this.value()), this.value());
        this.at++;
        return entries;
      }
      default:
        throw new Error(`JavaScript has no value for the tag ${tag}`);
    }
  }

  private take(size: number): number {
    this.at += size;
    return this.at - size;
  }

  private int32(): number {
    return this.bytes.readInt32LE(this.take(4));
  }

  private bigInteger(): number | bigint {
    const count = this.int32();
    const digits: string[] = [];
    for (let left = Math.abs(count); left > 0; left--) {
      digits.push(this.bytes.readUInt16LE(this.take(2)).toString(2).padStart(15, "0"));
    }
    const magnitude = BigInt(`0b0${digits.reverse().join("")}`);
    const integer = count < 0 ? -magnitude : magnitude;
    return Number.isSafeInteger(Number(integer)) ? Number(integer) : integer;
  }

  /** Node's decoder would replace lone surrogates, so those are read here. */
  private text(): string {
    const { bytes } = this;
    let start = this.take(this.int32());
    let text = "";
    for (let i = start; i + 2 < this.at; i++) {
      if (bytes[i] !== 0xed || (bytes[i + 1] & 0xe0) !== 0xa0) continue;
      const unit = 0xd000 | ((bytes[i + 1] & 0x3f) << 6) | (bytes[i + 2] & 0x3f);
      text += bytes.toString("utf8", start, i) + String.fromCharCode(unit);
      start = i + 3;
    }
    return text + bytes.toString("utf8", start, this.at);
  }
}

/** Writes one frame. */
export class Encoder {
  private bytes = Buffer.allocUnsafe(256);
  private size = 4;

  send(): void {
    this.fill(0, this.size - 4);
    const frame = this.bytes.subarray(0, this.size);
    for (let sent = 0; sent < frame.length;) sent += writeSync(4, frame, sent);
  }

  plain(value: unknown): void {
    if (value === null || value === undefined) {
      this.tag("N");
    } else if (typeof value === "boolean") {
      this.tag(value ? "T" : "F");
    } else if (typeof value === "number") {
      this.number(value);
    } else if (typeof value === "bigint") {
      this.bigInteger(value);
    } else if (typeof value === "string") {
      this.text("u", value);
    } else if (Array.isArray(value)) {
      this.fill(this.open("["), value.length);
      for (const item of value) this.plain(item);
    } else {
      this.tag("{");
      for (const [key, item] of Object.entries(value as object)) {
        this.plain(key);
        this.plain(item);
      }
      this.tag("0");
    }
  }

  tag(tag: string): void {
    const place = this.reserve(1);
    this.bytes[place] = tag.charCodeAt(0);
  }

  /** Writes a tag, and returns the place of a 32-bit number that `fill` sets. */
  open(tag: string): number {
    this.tag(tag);
    return this.reserve(4);
  }

  fill(place: number, count: number): void {
    this.bytes.writeInt32LE(count, place);
  }

  /** As UTF-8 that keeps lone surrogates, which take three bytes like their replacement. */
  text(tag: string, text: string): void {
    const size = Buffer.byteLength(text);
    this.fill(this.open(tag), size);
    let at = this.reserve(size);
    text.split(LONE_SURROGATE).forEach((part, index) => {
      if (index % 2 === 0) {
        at += this.bytes.write(part, at);
      } else {
        const unit = part.charCodeAt(0);
        this.bytes.set([0xed, 0x80 | ((unit >> 6) & 0x3f), 0x80 | (unit & 0x3f)], at);
        at += 3;
      }
    });
  }

  private number(value: number): void {
    if ((value | 0) === value) return this.fill(this.open("i"), value);
    if (Number.isSafeInteger(value)) return this.bigInteger(BigInt(value));
    this.tag("g");
    const place = this.reserve(8);
    this.bytes.writeDoubleLE(value, place);
  }

  private bigInteger(value: bigint): void {
    const bits = value === 0n ? "" : (value < 0n ? -value : value).toString(2);
    const count = Math.ceil(bits.length / 15);
    this.fill(this.open("l"), value < 0n ? -count : count);
    for (let end = bits.length; end > 0; end -= 15) {
      const place = this.reserve(2);
      this.bytes.writeUInt16LE(parseInt(bits.slice(Math.max(0, end - 15), end), 2), place);
    }
  }

  private reserve(size: number): number {
    const place = this.size;
    this.size += size;
    if (this.size > MOST_BYTES) throw new TooLarge("the result is larger than 64 MiB");
    if (this.size > this.bytes.length) {
      const larger = Buffer.allocUnsafe(Math.min(2 * this.size, MOST_BYTES));
      this.bytes.copy(larger);
      this.bytes = larger;
    }
    return place;
  }
}
