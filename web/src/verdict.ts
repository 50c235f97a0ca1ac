import { difference } from "./diff";
import { type Child, append, h } from "./dom";
import { pill, tone, words } from "./widgets";

type Integrity = "sealed" | "shared";

export interface Case {
  name: string;
  status: string;
  integrity?: Integrity;
  skipped?: boolean;
  input: unknown;
  expected: unknown;
  got: unknown;
  difference?: string | null;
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
  integrity: Integrity;
  signals?: { kind: string; detail: string | null }[];
  isolation: string;
  toolchain: string;
  usage: { wall_ms: number };
}

const LONGEST_VALUE = 5000;
const LEAD_IN = 200;
const MOST_OPEN = 3;
const MOST_ROWS = 200;

const INTEGRITY = {
  sealed:
    "The solution ran in a process of its own, and never saw an expected value or the report. " +
    "The solution cannot forge this verdict.",
  shared:
    "The solution could reach its tests. An early exit or a printed “PASS” is caught, " +
    "but code written to cheat could fool this verdict.",
};

// Only spaces between items are left of the indentation.
const written = (value: unknown) =>
  JSON.stringify(value, null, 1).replace(/(,?)\n */g, (_, comma) => comma && ", ");

const excerpt = (text: string, from = 0) =>
  (from > 0 ? "…" : "") +
  text.slice(from, from + LONGEST_VALUE) +
  (text.length > from + LONGEST_VALUE ? "…" : "");

export const shown = (value: unknown) => excerpt(written(value));

/** Long texts are both cut to the part in which they first differ. */
function compared(expected: string, got: string): [Child, Child] {
  let same = 0;
  while (same < expected.length && expected[same] === got[same]) same++;
  const from = same > 2 * LEAD_IN ? same - LEAD_IN : 0;
  return difference(excerpt(expected, from), excerpt(got, from));
}

const row = (label: string, content: Child) =>
  content ? [h("dt", {}, label), h("dd", {}, h("pre", {}, content))] : null;

function caseRows(test: Case): Child {
  // Standard input and output read better as lines than as strings.
  const asLines = typeof test.input === "string";
  const text = (value: unknown) =>
    asLines && typeof value === "string" ? value.trimEnd() || " " : written(value);
  const returned = test.status === "wrong_answer" || test.status === "passed";
  const hasValues = test.expected !== null || test.got !== null;
  const wanted = hasValues && text(test.expected);
  const given = hasValues && (returned || test.got !== null) && text(test.got);
  const [expected, got] =
    wanted && given && test.status !== "passed"
      ? compared(wanted, given)
      : [wanted && excerpt(wanted), given && excerpt(given)];
  return [
    row("input", test.input !== null && excerpt(text(test.input))),
    row("expected", expected),
    row("got", got),
    row("exactly", test.difference),
    row("why", test.message),
    row("at", test.traceback),
  ];
}

function caseView(test: Case, open: boolean, mixed: boolean): HTMLElement {
  const sign = { good: "✓", bad: "✗" }[tone(test.status)] ?? "·";
  return h(
    "details",
    { class: "case", open },
    h(
      "summary",
      {},
      h("span", { class: `sign ${tone(test.status)}`, "aria-label": words(test.status) }, sign),
      h("span", "grow", test.name),
      mixed &&
        test.integrity &&
        h("span", { class: "pill plain", title: INTEGRITY[test.integrity] }, test.integrity),
      test.skipped
        ? h("span", "pill plain", "skipped")
        : test.status !== "passed" && pill(test.status),
    ),
    h("dl", {}, caseRows(test)),
  );
}

/** The failures first, and the first few of them open. */
export function detailsView(details: Details): HTMLElement {
  const failed = (test: Case) => tone(test.status) === "bad";
  const cases = [...details.cases.filter(failed), ...details.cases.filter((test) => !failed(test))];
  const mixed = new Set(cases.map((test) => test.integrity)).size > 1;
  const rows = cases
    .slice(0, MOST_ROWS)
    .map((test, at) => caseView(test, at < MOST_OPEN && failed(test), mixed));
  const more = h("button", {}, `Show ${cases.length - MOST_ROWS} more`);
  const list = h("div", "cases", rows, cases.length > MOST_ROWS && more);
  more.addEventListener("click", () => {
    more.remove();
    append(
      list,
      cases.slice(MOST_ROWS).map((test) => caseView(test, false, mixed)),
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
    verdict.signals?.map(({ kind, detail }) =>
      h("p", "aside signal", h("b", {}, `Signal: ${words(kind)}`), detail && ` · ${detail}`),
    ),
    detailsView(verdict),
    h("p", "dim small", [verdict.toolchain, `isolation: ${verdict.isolation}`, time].join(" · ")),
  );
}
