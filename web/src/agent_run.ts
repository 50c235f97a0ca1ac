import { events, get, post } from "./api";
import { type Score, claimView, measurementView } from "./claim";
import { type Child, fill, h } from "./dom";
import { type Step, Timeline } from "./steps";
import { type Verdict, verdictView } from "./verdict";
import { action, card, dated, notice, pill } from "./widgets";

export interface Run {
  id: string;
  status: string;
  task: string;
  model: string;
  sessionId: string;
  createdAt: string;
  result: unknown;
  error: string | null;
  steps: Step[];
}

interface Solved {
  exercise: string;
  agent: unknown;
  visible: Score;
  withheld: number[];
  findings: Record<string, { ok: boolean; text: string }>;
  agentRuns: [Run];
  verdict: Verdict;
}

interface Saved {
  folder: string;
  result: Solved;
  finished_ms: number | null;
  replaced: boolean;
}

const layout = (heading: Child, steps: Child, outcome: Child) =>
  h(
    "div",
    "stack",
    h("div", "toolbar", heading),
    h("div", "columns lean-left", card("Steps", steps), card("Claim and result", outcome)),
  );

export async function agentRunView(id: string, signal: AbortSignal): Promise<HTMLElement> {
  const path = `v1/agent/runs/${encodeURIComponent(id)}`;
  const run = await get<Run>(path);
  const timeline = new Timeline();
  const status = h("span", { role: "status" }, pill(run.status));
  const outcome = h("div", "stack", h("p", "empty", "The solution is measured when the run ends."));
  const cancel = action("Cancel the run", outcome, () => post(`${path}/cancel`));

  const follow = async () => {
    for await (const event of events<Step>(`${path}/events/stream`, signal)) {
      timeline.add(event);
      if (event.status) fill(status, pill(event.status));
      if (event.type !== "done") continue;
      cancel.remove();
      const { error, result } = await get<Run>(path);
      const measurement = await measurementView(run.id, run.sessionId, result).catch((cause) => [
        claimView(result, null),
        notice(cause),
      ]);
      return fill(outcome, error && notice(error), measurement);
    }
    throw new Error("The connection ended before the run did. Reload to follow it again.");
  };
  follow().catch((error) => fill(outcome, notice(error)));

  return layout(
    [
      h("h1", {}, "Agent run"),
      status,
      h("span", "dim grow", `${run.model} · ${dated(run.createdAt)}`),
      cancel,
    ],
    [h("p", { class: "aside said task", tabindex: 0 }, run.task), timeline.element],
    outcome,
  );
}

export async function solveView(id: string): Promise<HTMLElement> {
  const { folder, result, finished_ms, replaced } = await get<Saved>(
    `v1/solves/${encodeURIComponent(id)}`,
  );
  const [run] = result.agentRuns;
  const timeline = new Timeline();
  for (const step of run.steps) timeline.add(step);
  const findings = Object.values(result.findings).map(({ ok, text }) =>
    h("p", "finding", h("span", ok ? "sign good" : "sign bad", ok ? "✓" : "✗"), text),
  );
  return layout(
    [
      h("h1", {}, result.exercise),
      pill(run.status),
      h("span", "dim", run.model, finished_ms && ` · ${dated(finished_ms)}`),
    ],
    timeline.element,
    [
      claimView(result.agent, result.visible),
      result.withheld.length > 0 &&
        h(
          "p",
          "dim",
          "That is on the cases that the agent saw. The verdict below has the withheld ones too.",
        ),
      h("div", {}, findings),
      verdictView(result.verdict),
      h(
        "p",
        "dim small",
        replaced
          ? `As saved by the run. A later run has written over ${folder}.`
          : ["As saved by the run. To judge it again: ", h("code", {}, `proctor check ${folder}`)],
      ),
    ],
  );
}
