import { fill, h } from "./dom";
import { drafts } from "./drafts";
import { Editor } from "./editor";
import { CASES, EXAMPLES, IO } from "./examples";
import { type Kind, languageChoices, languageNamed } from "./languages";
import { Trial } from "./trial";
import { card, field, select } from "./widgets";

const KINDS: Record<Kind, string> = {
  cases: "Data cases",
  tests: "A test program",
  io: "Input and output",
};

export function runView(): HTMLElement {
  const language = select(languageChoices(), drafts.get("run:language"));
  const kind = select(KINDS, drafts.get("run:kind"));
  const fileName = h("code", "dim");
  const solution: Editor = new Editor("Solution", () => trial.run());
  const tests: Editor = new Editor("Tests", () => trial.run());
  const trial = new Trial(
    "Run",
    "v1/judge",
    () => ({ language: language.value, solution: solution.text, [kind.value]: tests.text }),
    h("p", "empty", "Run the solution to see the verdict, case by case."),
  );
  solution.onEdit = tests.onEdit = () => trial.markIfStale();

  const openEditors = () => {
    const { name, kinds, starter, solution_file } = languageNamed(language.value);
    for (const option of kind.options) option.disabled = !kinds.includes(option.value as Kind);
    if (!kinds.includes(kind.value)) kind.value = kinds.at(-1) ?? "io";
    const example = EXAMPLES[name] ?? { program: starter, solution: "", tests: "" };
    const form = kind.value === "io" ? "program" : "solution";
    solution.open(name, example[form], `run:${name}:${form}`);
    if (kind.value === "tests") tests.open(name, example.tests, `run:${name}:tests`);
    else tests.open("json", kind.value === "io" ? IO : CASES, `run:${kind.value}`);
    fill(fileName, solution_file);
    drafts.set("run:language", name);
    drafts.set("run:kind", kind.value);
    trial.markIfStale();
  };
  for (const choice of [language, kind]) choice.addEventListener("change", openEditors);
  openEditors();

  return h(
    "div",
    "stack",
    h(
      "div",
      "toolbar",
      h("h1", "grow", "Run"),
      field("Language", language),
      field("Tests as", kind),
      trial.start,
      trial.stop,
    ),
    h(
      "div",
      "columns",
      h(
        "div",
        "stack",
        card(["Solution", fileName], solution.element),
        card("Tests", tests.element),
      ),
      card("Verdict", trial.element),
    ),
  );
}
