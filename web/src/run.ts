import { post } from "./api";
import { fill, h } from "./dom";
import { Editor } from "./editor";
import { CASES, EXAMPLES, IO } from "./examples";
import { type Verdict, verdictView } from "./verdict";
import {
  LANGUAGES,
  type Language,
  SOLUTION_FILES,
  action,
  card,
  drafts,
  field,
  select,
  shortcut,
} from "./widgets";

const KINDS = { cases: "Data cases", tests: "A test program", io: "Input and output" };
type Kind = keyof typeof KINDS;

export function runView(): HTMLElement {
  const language = select(LANGUAGES, drafts.get("run:language") as Language);
  const kind = select(KINDS, drafts.get("run:kind") as Kind);
  const result = h(
    "div",
    {},
    h("p", "empty", "Run the solution to see the verdict, case by case."),
  );
  const fileName = h("code", "dim");

  const run = action(
    ["Run", shortcut()],
    result,
    async () => {
      const request = {
        language: language.value,
        solution: solution.text,
        [kind.value]: tests.text,
      };
      fill(result, verdictView(await post<Verdict>("v1/judge", request)));
      result.scrollIntoView({ block: "nearest" });
    },
    "primary",
  );
  const solution = new Editor("Solution", () => run.click());
  const tests = new Editor("Tests", () => run.click());

  const openEditors = () => {
    const chosen: Language = language.value;
    const example = EXAMPLES[chosen];
    const form = kind.value === "io" ? "program" : "solution";
    solution.open(chosen, example[form], `run:${chosen}:${form}`);
    if (kind.value === "tests") tests.open(chosen, example.tests, `run:${chosen}:tests`);
    else tests.open("json", kind.value === "io" ? IO : CASES, `run:${kind.value}`);
    fill(fileName, SOLUTION_FILES[chosen]);
    drafts.set("run:language", chosen);
    drafts.set("run:kind", kind.value);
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
      run,
    ),
    h(
      "div",
      "columns",
      h(
        "div",
        "stack",
        card(["Solution", fileName], solution.element),
        card("Tests", tests.element),
        h("p", "dim small", "In an editor, Tab indents. To move on, press Escape and then Tab."),
      ),
      card("Verdict", result),
    ),
  );
}
