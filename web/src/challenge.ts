import { get, postOnce } from "./api";
import { type Child, fill, h } from "./dom";
import { Editor } from "./editor";
import { markdown } from "./markdown";
import { titleOf } from "./languages";
import { Trial } from "./trial";
import { type Details, detailsView, shown } from "./verdict";
import { action, card, dated, field, notice, pill, present, tone, words } from "./widgets";

export interface Heading {
  id: string;
  title: string;
  language: string;
  author: string;
  solution: string;
}

export interface Attempt {
  attempt: number;
  created_ms: number;
  confidence: number;
  status: string;
  sha256: string;
  failed_public: boolean;
  after_reveal: boolean;
}

interface Revelation extends Attempt, Details {
  passed: number;
  total: number;
  next: string | null;
  test_program: string | null;
}

interface Example {
  name: string;
  function?: string;
  input: object | string;
  expected: unknown;
  throws?: boolean;
}

interface Challenge extends Heading {
  statement: string;
  examples: Example[];
  test_program: string | null;
  folder: string;
  code: string | null;
  damage: string | null;
  attempts: Attempt[];
  revelation: Revelation | null;
}

export const authorship = ({ author }: Heading) =>
  author === "assistant" ? "assistant-authored tests" : `tests by ${author}`;

function exampleView(example: Example): HTMLElement {
  const text = example.function
    ? `${example.function}(${Object.values(example.input).map(shown).join(", ")})`
    : String(example.input).trimEnd();
  const result = example.function ? shown(example.expected) : String(example.expected).trimEnd();
  return h(
    "div",
    "example",
    h("small", "dim", example.name),
    h(
      "pre",
      {},
      text,
      h("span", "dim", example.function ? " → " : "\n→\n"),
      example.throws ? "throws an error" : result,
    ),
  );
}

function attemptRow(attempt: Attempt, open: HTMLElement): HTMLElement {
  const remarks = [
    dated(attempt.created_ms),
    attempt.sha256.slice(0, 12),
    attempt.after_reveal && "after a reveal",
  ].filter(Boolean);
  return h(
    "div",
    "item",
    h(
      "span",
      "grow",
      `Attempt ${attempt.attempt}: ${attempt.confidence}% sure`,
      h("small", {}, remarks.join(" · ")),
    ),
    pill(attempt.status),
    open,
  );
}

function scoreView(attempt: Attempt, revelation: Revelation | null): Child {
  const tests = attempt.failed_public ? "public" : "withheld";
  return [
    h(
      "div",
      "row",
      h(
        "strong",
        { class: `status ${tone(attempt.status)}`, role: "status" },
        words(attempt.status),
      ),
      h("span", "grow", `on the ${tests} tests; you were ${attempt.confidence}% sure`),
    ),
    revelation && [
      h("p", {}, `${revelation.passed} of ${revelation.total} ${tests} cases passed.`),
      revelation.test_program && h("pre", "block", revelation.test_program),
      detailsView(revelation),
    ],
  ];
}

export async function challengeView(id: string): Promise<HTMLElement> {
  const path = `v1/challenges/${encodeURIComponent(id)}`;
  let challenge = await get<Challenge>(path);
  const [loading, errors, score, attempts] = [h("div"), h("div"), h("div", "stack"), h("div")];
  const next = h("span", "dim grow");
  const revealing = h("div", "row");
  const outdated = h(
    "p",
    { class: "aside", hidden: true },
    "This result is for other code than the editor's.",
  );
  let submitted: string | undefined;

  const editor: Editor = new Editor("Solution", () => trial.run());
  editor.open(challenge.language, challenge.code ?? "", `challenge:${id}`);
  const trial = new Trial("Test", `${path}/test`, () => ({ code: editor.text }));
  const markIfStale = () => {
    outdated.hidden = submitted === undefined || editor.holds(submitted);
    trial.markIfStale();
  };
  editor.onEdit = markIfStale;

  const codeOf = async ({ attempt }: Attempt) =>
    (await get<{ code: string }>(`${path}/attempts/${attempt}`)).code;
  const mayReplaceBy = (code: string) =>
    !editor.edited ||
    editor.holds(code) ||
    (submitted !== undefined && editor.holds(submitted)) ||
    confirm("Replace the code that you have typed here?");
  const opener = (attempt: Attempt) => {
    const button = action("Open", loading, async () => {
      const code = await codeOf(attempt);
      if (!mayReplaceBy(code)) return;
      editor.text = code;
      present(editor.element);
    });
    button.ariaLabel = `Open the code of attempt ${attempt.attempt}`;
    return button;
  };

  const showScore = async () => {
    const latest = challenge.attempts.at(-1);
    submitted = latest && (await codeOf(latest));
    const more = challenge.revelation ? challenge.revelation.next : "how many cases passed";
    fill(score, latest && scoreView(latest, challenge.revelation));
    fill(next, `Next: ${more}.`);
    revealing.hidden = !latest || !more;
    const rows = challenge.attempts.toReversed().map((one) => attemptRow(one, opener(one)));
    fill(attempts, latest ? rows : h("p", "dim", "None yet."));
    markIfStale();
  };
  const refresh = async () => {
    challenge = await get<Challenge>(path);
    await showScore();
  };
  const advance = async () => {
    await refresh();
    revealing.scrollIntoView({ block: "nearest" });
    present(score);
  };

  const load = action("Load the file", loading, async () => {
    await refresh();
    if (challenge.code === null) throw new Error(challenge.damage ?? "");
    if (mayReplaceBy(challenge.code)) editor.restart(challenge.code);
  });

  // The field starts empty each time, so that a confidence is always a decision.
  const confidence = h("input", {
    type: "number",
    min: 0,
    max: 100,
    required: true,
    placeholder: "0–100",
  });
  const submit = action(
    "Submit",
    errors,
    async () => {
      if (!confidence.validity.valid) {
        confidence.focus();
        throw new Error("First say how sure you are, as a whole number from 0 to 100.");
      }
      await postOnce(`${path}/submit`, { code: editor.text, confidence: confidence.valueAsNumber });
      confidence.value = "";
      await advance();
    },
    "primary",
  );
  confidence.addEventListener("keydown", (event) => event.key === "Enter" && submit.click());
  fill(
    revealing,
    next,
    action("Reveal", errors, () => postOnce(`${path}/reveal`).then(advance)),
  );
  await showScore();

  return h(
    "div",
    "stack",
    h(
      "div",
      "toolbar",
      h("h1", {}, challenge.title),
      h("span", "pill plain", titleOf(challenge.language)),
      h("span", "pill plain", authorship(challenge)),
    ),
    challenge.damage && notice(challenge.damage),
    h(
      "div",
      "columns lean-right",
      h(
        "div",
        "stack",
        card("Statement", markdown(challenge.statement.replace(/^\s*# .*/, ""))),
        card(
          "Public examples",
          challenge.examples.map(exampleView),
          challenge.test_program && h("pre", "block", challenge.test_program),
        ),
      ),
      h(
        "div",
        "stack",
        card(
          ["Solution", h("code", { class: "dim", title: challenge.folder }, challenge.solution)],
          editor.element,
          h(
            "div",
            "row",
            h("span", "dim small grow", "Edits stay in this browser; your file is never changed."),
            load,
            trial.start,
            trial.stop,
          ),
          loading,
          trial.element,
        ),
        card(
          "Withheld tests",
          h(
            "div",
            "row",
            field("Confidence", confidence),
            h("span", "dim grow", "% sure that it passes every test"),
            submit,
          ),
          errors,
          outdated,
          score,
          revealing,
        ),
        card("Attempts", attempts),
      ),
    ),
  );
}
