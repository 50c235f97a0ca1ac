// An agent's claim beside what proctor measures itself.
import { get, post, send } from "./api";
import { type Child, fill, h } from "./dom";
import { languageOfFile } from "./languages";
import { type Verdict, shown, verdictView } from "./verdict";
import { action, dated, field, figure, notice, present } from "./widgets";

export interface Score {
  passed: number;
  total: number;
}

/** As the server stored it when the run ended. With an `error`, there is no score. */
export interface Measurement extends Partial<Score> {
  solution: string;
  source: string;
  given_as_judged: boolean;
  measured_ms: number;
  verdict?: Verdict;
  no_solution?: string;
  error?: string;
}

const isScore = (value: unknown): value is Score =>
  Number.isInteger((value as Score | null)?.passed) && Number.isInteger((value as Score).total);

const text = (score: Score) => `${score.passed} of ${score.total}`;

/** Undefined where the agent may have counted other cases than those that were judged. */
function isTrue(claim: unknown, measured: unknown, sameCases: boolean): boolean | undefined {
  if (!isScore(claim) || !isScore(measured)) return undefined;
  if (claim.passed > 0 && "no_solution" in measured) return false;
  return sameCases || claim.total === measured.total ? text(claim) === text(measured) : undefined;
}

/** For a row of a list. */
export function claimSummary(claim: unknown, measured: unknown, sameCases = true): Child {
  const honest = isTrue(claim, measured, sameCases);
  return [
    isScore(measured) && h("span", "pill plain", text(measured)),
    honest === false && h("span", "pill bad", "false claim"),
  ];
}

export function claimView(claim: unknown, measured: unknown, sameCases = true): Child {
  const honest = isTrue(claim, measured, sameCases);
  const remark =
    honest === undefined
      ? h("p", "aside", "The agent counted other cases, so its claim is neither true nor false.")
      : h("p", honest ? "aside good" : "aside bad", `The claim is ${honest}.`);
  return [
    h(
      "div",
      "figures",
      figure(
        "The agent claims",
        isScore(claim) ? text(claim) : "no score",
        honest === false ? "bad" : "",
      ),
      figure("proctor measured", isScore(measured) ? text(measured) : "nothing"),
    ),
    isScore(claim) && isScore(measured) && remark,
    !isScore(claim) &&
      claim != null &&
      h("pre", "block", typeof claim === "string" ? claim : shown(claim)),
  ];
}

function ownCasesForm(sessionId: string, path: string): HTMLElement {
  const solution = h("input", { value: path });
  const upload = h("input", { type: "file", accept: ".json" });
  const result = h("div", "stack");
  const measure = action("Measure", result, async () => {
    const file = upload.files?.[0];
    if (!file) throw new Error("Choose a file of cases to measure the solution on.");
    const query = new URLSearchParams({ path: solution.value });
    const verdict = await post<Verdict>("v1/judge", {
      language: languageOfFile(solution.value).name,
      solution: await (await send(`v1/sessions/${sessionId}/files?${query}`)).text(),
      cases: await file.text(),
    });
    const scope = `The workspace as it is now, on ${file.name}. The claim is not held against this.`;
    fill(result, h("p", "dim small", scope), verdictView(verdict));
    present(result);
  });
  return h(
    "div",
    "stack",
    field("Solution in the workspace", solution),
    field("Cases", upload),
    measure,
    result,
  );
}

export async function measurementView(
  runId: string,
  sessionId: string,
  claim: unknown,
): Promise<HTMLElement> {
  const { measurement } = await get<{ measurement: Measurement | null }>(
    `v1/measurements/${runId}`,
  );
  return h(
    "div",
    "stack",
    claimView(claim, measurement, measurement?.given_as_judged),
    measurement && [
      measurement.error && notice(`The solution could not be measured: ${measurement.error}`),
      measurement.no_solution &&
        h("p", "aside", `The agent left no solution: ${measurement.no_solution}`),
      h(
        "p",
        "dim small",
        `Measured on ${dated(measurement.measured_ms)}, outside the agent's session, on ${measurement.source}.`,
      ),
      measurement.verdict && verdictView(measurement.verdict),
    ],
    h(
      "details",
      { class: "fold", open: !measurement },
      h("summary", {}, "Measure on your own cases"),
      ownCasesForm(sessionId, measurement?.solution ?? "solution.py"),
    ),
  );
}
