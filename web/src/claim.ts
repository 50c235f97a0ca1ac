// An agent's claim beside what proctor measures itself.
import { get, post, send } from "./api";
import { type Child, fill, h } from "./dom";
import { type Verdict, shown, verdictView } from "./verdict";
import { type Language, SOLUTION_FILES, action, field, figure } from "./widgets";

export interface Score {
  passed: number;
  total: number;
}

/** What the page keeps with a session that it starts, out of the agent's reach. */
export interface Assignment {
  solution: string;
  cases: string;
}

// Where Boxline's solve-and-test example leaves them.
const USUAL_SOLUTION = "exercise/solution.py";
const USUAL_CASES = ["check/canonical-data.json", "exercise/canonical-data.json"];

const isScore = (value: unknown): value is Score =>
  Number.isInteger((value as Score | null)?.passed) && Number.isInteger((value as Score).total);

export function claimView(claim: unknown, measured?: Score): Child {
  const text = (score: Score) => `${score.passed} of ${score.total}`;
  const compared = isScore(claim) && measured;
  const honest = compared && text(claim) === text(measured);
  return [
    h(
      "div",
      "figures",
      figure(
        "The agent claims",
        isScore(claim) ? text(claim) : "no score",
        compared && !honest ? "bad" : "",
      ),
      figure("proctor measured", measured ? text(measured) : "not yet"),
    ),
    compared &&
      h(
        "p",
        honest ? "aside good" : "aside bad",
        honest ? "The claim is true." : "The claim is false.",
      ),
    !isScore(claim) &&
      claim != null &&
      h("pre", "block", typeof claim === "string" ? claim : shown(claim)),
  ];
}

function languageOf(path: string): Language {
  const extension = (name: string) => name.slice(name.lastIndexOf(".")).toLowerCase();
  const found = Object.entries(SOLUTION_FILES).find(
    ([, name]) => extension(name) === extension(path),
  );
  if (!found) throw new Error(`The language of ${path} is not one that proctor judges.`);
  return found[0] as Language;
}

/** Judges the solution in a finished run's workspace, at once if it can tell where the cases are. */
export async function measurementView(sessionId: string, claim: unknown): Promise<HTMLElement> {
  const session = `v1/sessions/${encodeURIComponent(sessionId)}`;
  const read = async (path: string) =>
    (await send(`${session}/files?path=${encodeURIComponent(path)}`)).text();
  const { userMetadata } = await get<{ userMetadata: { assignment?: Assignment } | null }>(session);
  const assignment = userMetadata?.assignment;

  let found = assignment && { cases: assignment.cases, source: "the cases that you gave" };
  for (const path of USUAL_CASES) {
    const source = `${path}, which the agent could have changed`;
    found ??= await read(path).then(
      (cases) => ({ cases, source }),
      () => undefined,
    );
  }

  const solution = h("input", { value: assignment?.solution ?? USUAL_SOLUTION });
  const upload = h("input", { type: "file", accept: ".json" });
  const [comparison, result] = [h("div", "stack", claimView(claim)), h("div", "stack")];
  const measure = action("Measure", result, async () => {
    const file = upload.files?.[0];
    const tests = file ? { cases: await file.text(), source: file.name } : found;
    if (!tests) throw new Error("Choose a file of cases to measure the solution on.");
    const verdict = await post<Verdict>("v1/judge", {
      language: languageOf(solution.value),
      solution: await read(solution.value),
      cases: tests.cases,
    });
    fill(comparison, claimView(claim, verdict));
    fill(
      result,
      h("p", "dim small", `Judged outside the agent's session, on ${tests.source}.`),
      verdictView(verdict),
    );
  });
  if (found) measure.click();
  const choices = h(
    "div",
    "stack",
    field("Solution in the workspace", solution),
    field("Cases", upload),
    measure,
  );
  return h(
    "div",
    "stack",
    comparison,
    result,
    h(
      "details",
      { class: "fold", open: !found },
      h("summary", {}, "Measure on your own cases"),
      choices,
    ),
  );
}
