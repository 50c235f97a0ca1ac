import { get } from "./api";
import { append, fill, h } from "./dom";
import { Editor } from "./editor";
import { type Observation, type Transition, connect } from "./episode";
import { Listing } from "./findings";
import { action, card, field, figure, select } from "./widgets";

interface Config {
  hint_penalty: number;
  false_positive_penalty: number;
  duplicate_penalty: number;
}

const signed = (number: number) => (number < 0 ? "−" : "+") + Math.abs(number).toFixed(2);
const amount = (number: number) =>
  h("b", `amount ${number > 0 ? "good" : number < 0 ? "bad" : "dim"}`, signed(number));

function ledger(
  { evaluation: parts, score, steps_left }: Observation,
  config: Config,
): HTMLElement {
  const lines: [string, number][] = [
    [`Defects found: ${parts.matched_findings}`, parts.findings_credit],
    ["Patch", parts.patch_bonus],
    [
      `False alarms: ${parts.false_positives}`,
      -parts.false_positives * config.false_positive_penalty,
    ],
    [`Repeats: ${parts.duplicate_findings}`, -parts.duplicate_findings * config.duplicate_penalty],
    [`Hints: ${parts.hints_used}`, -parts.hints_used * config.hint_penalty],
  ];
  const clipped = score - lines.reduce((sum, [, number]) => sum + number, 0);
  if (Math.abs(clipped) > 1e-6) lines.push(["Held to the range of scores", clipped]);
  return h(
    "div",
    "stack",
    h("div", "figures", figure("score", score.toFixed(2)), figure("steps left", steps_left)),
    h(
      "div",
      "ledger",
      lines.map(([label, number]) => h("div", "item", h("span", "grow", label), amount(number))),
    ),
  );
}

async function episodeView(task: string, signal: AbortSignal): Promise<HTMLElement> {
  const config = await get<Config>("config");
  const move = connect(signal);
  const { observation: opening } = await move("reset", { task_id: task });
  const listing = new Listing(opening.code);
  const patch = new Editor("Patch").open("python", opening.code);
  let sentPatch = patch.text;
  const [errors, reward] = [h("div"), h("div", {}, ledger(opening, config))];
  const log = h("div", { role: "log" });

  const show = ({ observation, reward: earned, done }: Transition) => {
    fill(reward, ledger(observation, config));
    const step = `Step ${log.childElementCount + 1}`;
    append(
      log,
      h(
        "div",
        "item",
        h("span", "grow", h("small", {}, step), observation.feedback),
        amount(earned),
      ),
    );
    listing.element.disabled = buttons.hidden = done;
  };
  const step = (label: string, operation: string, style = "") =>
    action(
      label,
      errors,
      async () => {
        const sends = operation !== "request_hint";
        const findings = sends ? listing.findings : [];
        const patched = sends && patch.text !== sentPatch ? patch.text : null;
        if (operation === "submit_findings" && findings.length === 0 && patched === null) {
          throw new Error("Click a line and say what is wrong there, or change the patch.");
        }
        show(await move("step", { operation, findings, patched_code: patched }));
        if (sends) listing.markSent();
        sentPatch = patched ?? sentPatch;
      },
      style,
    );
  const buttons = h(
    "div",
    "row",
    step("Ask for a hint", "request_hint"),
    h("span", "grow"),
    step("Submit findings", "submit_findings", "primary"),
    step("Finish", "finalize"),
  );

  return h(
    "div",
    "columns lean-left",
    card(
      opening.title,
      h(
        "p",
        {},
        opening.description,
        " ",
        h("span", "dim", "Click a line that has a defect; there may be none."),
      ),
      listing.element,
      h(
        "details",
        "fold",
        h("summary", {}, "Offer a patch, which earns its bonus by passing tests"),
        patch.element,
      ),
      errors,
      buttons,
    ),
    card("Reward", reward, log),
  );
}

export async function reviewView(
  chosen: string | undefined,
  signal: AbortSignal,
): Promise<HTMLElement> {
  const tasks = await get<{ task_id: string; difficulty: string }[]>("tasks");
  const names = Object.fromEntries(
    tasks.map(({ task_id, difficulty }) => [task_id, `${task_id} (${difficulty})`]),
  );
  const task = select(names, chosen ?? "py-review-easy");
  const episode = h("div");
  let current = new AbortController();
  signal.addEventListener("abort", () => current.abort());
  const begin = async () => {
    current.abort();
    const own = (current = new AbortController());
    const view = await episodeView(task.value, own.signal);
    if (own.signal.aborted) return;
    history.replaceState(null, "", `#review/${encodeURIComponent(task.value)}`);
    fill(episode, view);
  };
  const restart = action("New episode", episode, begin);
  task.addEventListener("change", () => restart.click());
  await begin();
  return h(
    "div",
    "stack",
    h("div", "toolbar", h("h1", "grow", "Review"), field("Task", task), restart),
    episode,
  );
}
