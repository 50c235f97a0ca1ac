import type { Run } from "./agent_run";
import { get, postOnce } from "./api";
import { type Measurement, type Score, claimSummary } from "./claim";
import { type Child, append, h } from "./dom";
import { drafts, remembered } from "./drafts";
import { Editor } from "./editor";
import { CASES, TASK } from "./examples";
import { languageChoices, titleOf } from "./languages";
import { action, card, dated, field, pill, select } from "./widgets";

interface Solve {
  id: string;
  exercise: string;
  language: string;
  folder: string;
  finished_ms: number | null;
  claim: Score | null;
  visible: Score | null;
}

interface Models {
  default: { model: string | null };
  reason: string | null;
}

const PAGE = 50;

function startForm({ default: { model }, reason }: Models): HTMLElement {
  if (!model) {
    const settings = ["API_BASE_URL", "MODEL_NAME", "OPENAI_API_KEY"].map((name) => [
      h("code", {}, name),
      ", ",
    ]);
    const advice = h(
      "p",
      "empty",
      "This server has no model that it can use. Start it with ",
      settings,
      "or with ",
      h("code", {}, "ANTHROPIC_API_KEY"),
      ".",
    );
    return card("Set an agent a task", advice, reason && h("p", "aside", `The cause: ${reason}`));
  }
  const task = remembered(h("textarea", { rows: 3 }, TASK), "agents:task");
  const language = select(languageChoices("cases"), drafts.get("agents:language"));
  language.addEventListener("change", () => drafts.set("agents:language", language.value));
  const errors = h("div");
  const start = action(
    "Start",
    errors,
    async () => {
      const assignment = { task: task.value, language: language.value, cases: cases.text };
      location.hash = `agents/${(await postOnce<Run>("v1/assignments", assignment)).id}`;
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

const link = (route: string, title: string, details: Child[], ...pills: Child[]) =>
  h(
    "a",
    { class: "item", href: `#${route}` },
    h("span", "grow", h("b", {}, title), h("small", {}, details.filter(Boolean).join(" · "))),
    h("span", "pills", pills),
  );

async function runRows(runs: Run[]): Promise<HTMLElement[]> {
  const measured = await get<Record<string, Measurement>>(
    `v1/measurements?runs=${runs.map(({ id }) => id).join()}`,
  );
  return runs.map(({ id, task, model, createdAt, result, status }) => {
    const ended = status !== "running" && status !== "paused";
    const summary = ended && claimSummary(result, measured[id], measured[id]?.given_as_judged);
    return link(
      `agents/${id}`,
      task.slice(0, 200),
      [model, dated(createdAt)],
      summary,
      pill(status),
    );
  });
}

const solveRows = async (solves: Solve[]) =>
  solves.map(({ id, exercise, language, finished_ms, folder, claim, visible }) =>
    link(
      `agents/solve/${id}`,
      exercise,
      ["proctor solve", titleOf(language), finished_ms && dated(finished_ms), folder],
      claimSummary(claim, visible),
    ),
  );

/** The newest first, with a button for older ones. Undefined if there are none. */
async function pagedList<Item>(
  path: string,
  moreLabel: string,
  rowsOf: (items: Item[]) => Promise<HTMLElement[]>,
): Promise<HTMLElement | undefined> {
  const [list, errors] = [h("div"), h("div")];
  let after = "";
  const addPage = async () => {
    const { data, next } = await get<{ data: Item[]; next: string | null }>(
      `${path}?limit=${PAGE}${after}`,
    );
    const rows = await rowsOf(data);
    append(list, rows);
    if (after) rows[0]?.focus();
    after = `&after=${next}`;
    more.hidden = !next;
  };
  const more = action(moreLabel, errors, addPage);
  await addPage();
  return list.childElementCount > 0 ? h("div", "stack", list, errors, more) : undefined;
}

export async function agentsView(): Promise<HTMLElement> {
  const [models, runs, solves] = await Promise.all([
    get<Models>("v1/agent/models"),
    pagedList("v1/agent/runs", "Show older runs", runRows),
    pagedList("v1/solves", "Show older runs of solve", solveRows),
  ]);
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
      h(
        "div",
        "stack",
        (runs || !solves) && card("Runs", runs ?? none),
        solves && card("Runs of proctor solve", solves),
      ),
      startForm(models),
    ),
  );
}
