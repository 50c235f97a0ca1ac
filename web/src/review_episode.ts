import { get } from "./api";
import { append, fill, h } from "./dom";
import { Editor } from "./editor";
import { type Observation, type Transition, connect } from "./episode";
import { Listing } from "./findings";
import { action, card, figure, present } from "./widgets";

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

export interface Episode {
  element: HTMLElement;
  hasUnsentWork(): boolean;
}

export async function startEpisode(task: string, signal: AbortSignal): Promise<Episode> {
  const config = await get<Config>("config");
  const move = await connect(signal);
  const { observation: opening } = await move("reset", { task_id: task });
  const listing = new Listing(opening.code);
  const patch = new Editor("Patch").open("python", opening.code);
  let sentPatch = patch.text;
  const [errors, reward] = [h("div"), h("div", {}, ledger(opening, config))];
  const log = h("div", { role: "log" });

  let over = false;

  const show = ({ observation, reward: earned, done }: Transition) => {
    fill(reward, ledger(observation, config));
    const step = h("small", {}, `Step ${log.childElementCount + 1}`);
    const entry = h("div", "item", h("span", "grow", step, observation.feedback), amount(earned));
    append(log, entry);
    listing.element.disabled = buttons.hidden = over = done;
    return entry;
  };
  const take = async (operation: string) => {
    if (over) return;
    if (operation === "request_hint") return present(show(await move("step", { operation })));
    const patched = patch.text !== sentPatch ? patch.text : null;
    if (operation === "submit_findings" && !listing.hasUnsent && patched === null) {
      throw new Error("Click a line and say what is wrong there, or change the patch.");
    }
    let entry: HTMLElement = log;
    await listing.send(async (findings) => {
      const transition = await move("step", { operation, findings, patched_code: patched });
      sentPatch = patched ?? sentPatch;
      entry = show(transition);
      return transition.observation.finding_results ?? [];
    });
    present(entry);
  };
  // Each step waits for the last, so that nothing which is under way is sent again.
  let last = Promise.resolve();
  const step = (label: string, operation: string, style = "") =>
    action(label, errors, () => (last = last.catch(() => {}).then(() => take(operation))), style);
  const buttons = h(
    "div",
    "row",
    step("Ask for a hint", "request_hint"),
    h("span", "grow"),
    step("Submit findings", "submit_findings", "primary"),
    step("Finish", "finalize"),
  );

  const element = h(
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
  return { element, hasUnsentWork: () => !over && (listing.hasUnsent || patch.text !== sentPatch) };
}
