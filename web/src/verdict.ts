import { difference } from "./diff";
import { type Child, append, h } from "./dom";
import { pill, tone, words } from "./widgets";

export interface Case {
  name: string;
  status: string;
  input: unknown;
  expected: unknown;
  got: unknown;
  message: string | null;
  traceback: string | null;
}

export interface Details {
  cases: Case[];
  message: string | null;
  stdout: string;
  stderr: string;
  notes?: string[];
}

export interface Verdict extends Details {
  status: string;
  passed: number;
  total: number;
  integrity: "sealed" | "shared";
  isolation: string;
  toolchain: string;
  usage: { wall_ms: number };
}

const LONGEST_VALUE = 5000;
const MOST_OPEN = 3;
const MOST_ROWS = 200;

const INTEGRITY = {
  sealed:
    "The solution ran in a process of its own, and never saw an expected value or the report. " +
    "It cannot forge this verdict.",
  shared:
    "The solution could reach its tests. An early exit or a printed “PASS” is caught, " +
    "but code written to cheat could fool this verdict.",
};

export function shown(value: unknown): string {
  // Only spaces between items are left of the indentation.
  const text = JSON.stringify(value, null, 1).replace(/(,?)\n */g, (_, comma) => comma && ", ");
  return text.length > LONGEST_VALUE ? `${text.slice(0, LONGEST_VALUE)}…` : text;
}

const row = (label: string, content: Child) =>
  content ? [h("dt", {}, label), h("dd", {}, h("pre", {}, content))] : null;

function caseRows(test: Case): Child {
  // Standard input and output read better as lines than as strings.
  const asLines = typeof test.input === "string";
  const text = (value: unknown) =>
    asLines && typeof value === "string"
      ? value.slice(0, LONGEST_VALUE).trimEnd() || " "
      : shown(value);
  const returned = test.status === "wrong_answer" || test.status === "passed";
  const compared = test.expected !== null || test.got !== null;
  let expected: Child = compared && text(test.expected);
  let got: Child = compared && (returned || test.got !== null) && text(test.got);
  if (expected && got && test.status !== "passed") [expected, got] = difference(expected, got);
  return [
    row("input", test.input !== null && text(test.input)),
    row("expected", expected),
    row("got", got),
    row("why", test.message),
    row("at", test.traceback),
  ];
}

function caseView(test: Case, open: boolean): HTMLElement {
  const sign = { good: "✓", bad: "✗" }[tone(test.status)] ?? "·";
  return h(
    "details",
    { class: "case", open },
    h(
      "summary",
      {},
      h("span", { class: `sign ${tone(test.status)}`, "aria-label": words(test.status) }, sign),
      h("span", "grow", test.name),
      test.status !== "passed" && pill(test.status),
    ),
    h("dl", {}, caseRows(test)),
  );
}

/** The failures first, and the first few of them open. */
export function detailsView(details: Details): HTMLElement {
  const failed = (test: Case) => tone(test.status) === "bad";
  const cases = [...details.cases.filter(failed), ...details.cases.filter((test) => !failed(test))];
  const rows = cases
    .slice(0, MOST_ROWS)
    .map((test, at) => caseView(test, at < MOST_OPEN && failed(test)));
  const more = h("button", {}, `Show ${cases.length - MOST_ROWS} more`);
  const list = h("div", "cases", rows, cases.length > MOST_ROWS && more);
  more.addEventListener("click", () => {
    more.remove();
    append(
      list,
      cases.slice(MOST_ROWS).map((test) => caseView(test, false)),
    );
  });
  return h(
    "div",
    "stack",
    h("dl", {}, row("why", details.message)),
    list,
    h("dl", {}, row("stdout", details.stdout), row("stderr", details.stderr)),
    details.notes?.map((note) => h("p", "dim", note)),
  );
}

export function verdictView(verdict: Verdict): HTMLElement {
  const explanation = h("p", { class: "aside", hidden: true }, INTEGRITY[verdict.integrity]);
  const badge = h(
    "button",
    { class: `badge ${verdict.integrity}`, "aria-expanded": "false" },
    verdict.integrity,
  );
  badge.title = INTEGRITY[verdict.integrity];
  badge.addEventListener("click", () => {
    explanation.hidden = !explanation.hidden;
    badge.ariaExpanded = String(!explanation.hidden);
  });
  const time = `${Math.round(verdict.usage.wall_ms)} ms`;
  return h(
    "div",
    "verdict stack",
    h(
      "div",
      "row",
      h(
        "strong",
        { class: `status ${tone(verdict.status)}`, role: "status" },
        words(verdict.status),
      ),
      h("span", "grow", `${verdict.passed} of ${verdict.total} passed`),
      badge,
    ),
    h("progress", {
      class: "tally",
      max: verdict.total || 1,
      value: verdict.passed,
      "aria-hidden": "true",
    }),
    explanation,
    detailsView(verdict),
    h("p", "dim small", [verdict.toolchain, `isolation: ${verdict.isolation}`, time].join(" · ")),
  );
}
