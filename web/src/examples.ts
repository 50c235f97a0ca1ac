// What the editors start with. Each solution forgets the same thing, so that there is a failure
// to look at.

export const TASK =
  "Write initials(name), which returns the first letter of each word of the name, in upper case. " +
  "Spaces and hyphens separate words.";

const NAMES = [
  ["two words", "Rio Grande", "RG"],
  ["lower case", "new south wales", "NSW"],
  ["one word", "Oslo", "O"],
  ["spare spaces", " Cape  Town", "CT"],
  ["a hyphen", "Baden-Baden Airport", "BBA"],
];

const caseLines = NAMES.map(
  ([description, name, expected]) =>
    `  {"description": "${description}", "property": "initials",\n` +
    `   "input": {"name": "${name}"}, "expected": "${expected}"}`,
);
export const CASES = `{"cases": [\n${caseLines.join(",\n")}\n]}\n`;

export const IO = `{\n  "inputs": ["1 2\\n", "40\\n2\\n"],\n  "outputs": ["3\\n", "42\\n"]\n}\n`;

/** A language that is not here starts from the server's starter code. */
export const EXAMPLES: Record<string, { solution: string; tests: string; program: string }> = {
  python: {
    solution: `def initials(name):
    """The first letter of each word, in upper case."""
    words = name.split()
    return "".join(word[0].upper() for word in words)
`,
    tests: `from solution import initials

assert initials("Rio Grande") == "RG"
assert initials("Baden-Baden Airport") == "BBA"
`,
    program: `import sys

print(sum(map(int, sys.stdin.read().split())))
`,
  },
  javascript: {
    solution: `export function initials(name) {
  const words = name.trim().split(/ +/);
  return words.map((word) => word[0].toUpperCase()).join("");
}
`,
    tests: `import assert from "node:assert/strict";
import { initials } from "./solution.js";

assert.equal(initials("Rio Grande"), "RG");
assert.equal(initials("Baden-Baden Airport"), "BBA");
`,
    program: `const input = require("fs").readFileSync(0, "utf8");
console.log(input.trim().split(/\\s+/).reduce((sum, word) => sum + Number(word), 0));
`,
  },
  typescript: {
    solution: `export function initials(name: string): string {
  const words = name.trim().split(/ +/);
  return words.map((word) => word[0].toUpperCase()).join("");
}
`,
    tests: `import { initials } from "./solution";

if (initials("Rio Grande") !== "RG") throw new Error("two words");
if (initials("Baden-Baden Airport") !== "BBA") throw new Error("a hyphen");
`,
    program: `const input: string = require("fs").readFileSync(0, "utf8");
console.log(input.trim().split(/\\s+/).reduce((sum, word) => sum + Number(word), 0));
`,
  },
  java: {
    solution: `public class Solution {
    public static String initials(String name) {
        var letters = new StringBuilder();
        for (String word : name.trim().split(" +")) letters.append(word.charAt(0));
        return letters.toString().toUpperCase();
    }
}
`,
    tests: `public class Tests {
    public static void main(String[] args) {
        assert Solution.initials("Rio Grande").equals("RG") : "two words";
        assert Solution.initials("Baden-Baden Airport").equals("BBA") : "a hyphen";
    }
}
`,
    program: `public class Solution {
    public static void main(String[] args) {
        System.out.println(new java.util.Scanner(System.in).tokens().mapToLong(Long::parseLong).sum());
    }
}
`,
  },
  kotlin: {
    solution: `fun initials(name: String): String =
    name.split(" ").filter { it.isNotEmpty() }.joinToString("") { it.take(1).uppercase() }
`,
    tests: `fun main() {
    check(initials("Rio Grande") == "RG") { "two words" }
    check(initials("Baden-Baden Airport") == "BBA") { "a hyphen" }
}
`,
    program: `fun main() {
    println(System.\`in\`.reader().readText().trim().split(Regex("\\\\s+")).sumOf { it.toLong() })
}
`,
  },
};
