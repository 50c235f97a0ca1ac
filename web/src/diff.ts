import { type Child, h } from "./dom";

const MOST_COMPARISONS = 1_000_000;

/** For each side, which of its tokens are not in a longest common subsequence. */
function changes(left: string[], right: string[]): [boolean[], boolean[]] {
  const changed: [boolean[], boolean[]] = [left.map(() => false), right.map(() => false)];
  let [start, leftEnd, rightEnd] = [0, left.length, right.length];
  while (start < Math.min(leftEnd, rightEnd) && left[start] === right[start]) start++;
  while (start < Math.min(leftEnd, rightEnd) && left[leftEnd - 1] === right[rightEnd - 1]) {
    leftEnd--;
    rightEnd--;
  }
  changed[0].fill(true, start, leftEnd);
  changed[1].fill(true, start, rightEnd);
  const [height, width] = [leftEnd - start, rightEnd - start];
  if (height * width > MOST_COMPARISONS) return changed;

  const table = new Uint16Array((height + 1) * (width + 1));
  const common = (row: number, column: number) => table[row * (width + 1) + column] ?? 0;
  const same = (row: number, column: number) => left[start + row] === right[start + column];
  for (let row = height - 1; row >= 0; row--) {
    for (let column = width - 1; column >= 0; column--) {
      table[row * (width + 1) + column] = same(row, column)
        ? common(row + 1, column + 1) + 1
        : Math.max(common(row + 1, column), common(row, column + 1));
    }
  }
  for (let row = 0, column = 0; row < height && column < width;) {
    if (same(row, column)) changed[0][start + row++] = changed[1][start + column++] = false;
    else if (common(row + 1, column) >= common(row, column + 1)) row++;
    else column++;
  }
  return changed;
}

function marked(tokens: string[], changed: boolean[], tone: string): Child[] {
  const parts: Child[] = [];
  for (let from = 0, to = 0; from < tokens.length; from = to) {
    while (to < tokens.length && changed[to] === changed[from]) to++;
    const text = tokens.slice(from, to).join("");
    parts.push(changed[from] ? h("mark", tone, text) : text);
  }
  return parts;
}

/** Both texts, with the words in which they differ marked. */
export function difference(expected: string, got: string): [Child, Child] {
  const tokens = (text: string) => text.match(/[\p{L}\p{N}_]+|./gsu) ?? [];
  const [left, right] = [tokens(expected), tokens(got)];
  const [leftChanged, rightChanged] = changes(left, right);
  return [marked(left, leftChanged, "good"), marked(right, rightChanged, "bad")];
}
