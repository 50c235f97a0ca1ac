import type { Run } from "./agent_run";
import { get, post, send } from "./api";
import type { Assignment } from "./claim";
import { h } from "./dom";
import { Editor } from "./editor";
import { CASES, TASK } from "./examples";
import {
  LANGUAGES,
  type Language,
  SOLUTION_FILES,
  action,
  card,
  field,
  pill,
  select,
} from "./widgets";

interface Solve {
  id: string;
  exercise: string;
  language: Language;
}

const CLAIM = {
  type: "object",
  required: ["passed", "total"],
  properties: { passed: { type: "integer" }, total: { type: "integer" } },
};

const FORMS: Record<Language, string> = {
  python: "a function, named in snake_case",
  typescript: "an exported function",
  java: "a static method",
  kotlin: "a top-level function",
};

async function startRun(task: string, language: Language, cases: string): Promise<string> {
  // Bad cases or a missing toolchain should show before any model is paid for.
  await post("v1/judge", { language, cases, solution: "", reveal: "class" });
  const assignment: Assignment = { solution: SOLUTION_FILES[language], cases };
  const spec = {
    browser: false,
    shell: true,
    timeout: 1800,
    idleTimeout: 60,
    userMetadata: { assignment },
  };
  const session = await post<{ id: string }>("v1/sessions", spec);
  await send(`v1/sessions/${session.id}/files?path=cases.json`, { method: "PUT", body: cases });
  const instructions =
    `Write the solution in ${LANGUAGES[language]}, in /workspace/${assignment.solution}, with only the ` +
    `standard library. Each case in /workspace/cases.json calls ${FORMS[language]} after its ` +
    "property, with the values of its input. Test your solution, and report how many cases pass.";
  const request = { sessionId: session.id, task: `${task}\n\n${instructions}`, output: CLAIM };
  return (await post<Run>("v1/agent/runs", request)).id;
}

function startForm(model: string | null): HTMLElement {
  if (!model) {
    const settings = ["API_BASE_URL", "MODEL_NAME", "OPENAI_API_KEY"].map((name) => [
      h("code", {}, name),
      ", ",
    ]);
    const advice = h(
      "p",
      "empty",
      "This server has no model. Start it with ",
      settings,
      "or with ",
      h("code", {}, "ANTHROPIC_API_KEY"),
      ".",
    );
    return card("Set an agent a task", advice);
  }
  const task = h("textarea", { rows: 3 }, TASK);
  const language = select(LANGUAGES);
  const errors = h("div");
  const start = action(
    "Start",
    errors,
    async () => {
      location.hash = `agents/${await startRun(task.value, language.value, cases.text)}`;
    },
    "primary",
  );
  const cases = new Editor("Cases", () => start.click()).open("json", CASES, "agents:cases");
  return card(
    ["Set an agent a task", h("code", "dim", model)],
    field("Task", task),
    cases.element,
    h("div", "row", field("Language", language), h("span", "grow"), start),
    errors,
  );
}

const link = (route: string, title: string, detail: string, status?: string) =>
  h(
    "a",
    { class: "item", href: `#${route}` },
    h("span", "grow", h("b", {}, title), h("small", {}, detail)),
    status && pill(status),
  );

export async function agentsView(): Promise<HTMLElement> {
  const models = await get<{ default: { model: string | null } }>("v1/agent/models");
  const [runs, solves] = await Promise.all([
    get<{ data: Run[] }>("v1/agent/runs"),
    get<{ data: Solve[] }>("v1/solves"),
  ]);
  const rows = [
    ...runs.data.map((run) =>
      link(
        `agents/${run.id}`,
        run.task.slice(0, 200),
        `${run.model} · ${new Date(run.createdAt).toLocaleString()}`,
        run.status,
      ),
    ),
    ...solves.data.map((solve) =>
      link(
        `agents/solve/${solve.id}`,
        solve.exercise,
        `proctor solve · ${LANGUAGES[solve.language]}`,
      ),
    ),
  ];
  const none = h(
    "p",
    "empty",
    "Runs appear here: from this page, from Boxline's clients, and from ",
    h("code", {}, "proctor solve"),
    ".",
  );
  return h(
    "div",
    "stack",
    h("div", "toolbar", h("h1", {}, "Agent runs")),
    h(
      "div",
      "columns",
      card("Runs", rows.length > 0 ? h("div", {}, rows) : none),
      startForm(models.default.model),
    ),
  );
}
