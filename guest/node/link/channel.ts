// The pipes between the tests' process and the solution's. A frame is a length and JSON text. The
// sides take turns, so a read always blocks, and gets one frame.

import { MOST_BYTES, TooLarge, readSync, writeSync } from "../wire";

const { parse, stringify } = JSON;
const FROM_OTHER = 5;
const TO_OTHER = 6;

/** The other process is gone. */
export class Lost extends Error {}

export interface Channel {
  send(message: unknown): void;
  receive(): unknown;
}

const chunk = Buffer.allocUnsafe(1 << 16);

function fill(bytes: Buffer, filled: number, least: number): number {
  while (filled < least) {
    const count = readSync(FROM_OTHER, bytes, filled, bytes.length - filled, null);
    if (count === 0) throw new Lost();
    filled += count;
  }
  return filled;
}

export const pipes: Channel = {
  send(message) {
    const text = stringify(message);
    const size = Buffer.byteLength(text);
    if (size > MOST_BYTES) throw new TooLarge("a value is larger than 64 MiB");
    const frame = size + 4 <= chunk.length ? chunk : Buffer.allocUnsafe(size + 4);
    frame.writeUInt32LE(size, 0);
    frame.write(text, 4);
    try {
      for (let sent = 0; sent < size + 4;)
        sent += writeSync(TO_OTHER, frame, sent, size + 4 - sent);
    } catch (error) {
      throw (error as NodeJS.ErrnoException).code === "EPIPE" ? new Lost() : error;
    }
  },

  receive() {
    const filled = fill(chunk, 0, 4);
    const end = chunk.readUInt32LE(0) + 4;
    if (end > MOST_BYTES + 4 || filled > end) throw new SyntaxError("that is no frame");
    const frame = end <= chunk.length ? chunk : Buffer.concat([chunk], end);
    fill(frame, filled, end);
    return parse(frame.toString("utf8", 4, end));
  },
};
