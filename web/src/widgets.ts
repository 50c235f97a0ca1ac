import { type Child, fill, h } from "./dom";

export const LANGUAGES = {
  python: "Python",
  typescript: "TypeScript",
  java: "Java",
  kotlin: "Kotlin",
};
export type Language = keyof typeof LANGUAGES;
export const SOLUTION_FILES: Record<Language, string> = {
  python: "solution.py",
  typescript: "solution.ts",
  java: "Solution.java",
  kotlin: "Solution.kt",
};

export function select<Key extends string>(options: Record<Key, string>, chosen?: Key) {
  const entries = Object.entries<string>(options);
  const element = h(
    "select",
    {},
    entries.map(([value, text]) => h("option", { value }, text)),
  );
  if (chosen && chosen in options) element.value = chosen;
  return element as HTMLSelectElement & { value: Key };
}

export const field = (label: string, control: HTMLElement) => {
  control.setAttribute("aria-label", label);
  return h("label", "field", h("span", {}, label), control);
};

export const card = (title: Child, ...content: Child[]) =>
  h("section", "card", h("h2", {}, title), content);

export const notice = (error: unknown) =>
  h(
    "p",
    { class: "notice", role: "alert" },
    error instanceof Error ? error.message : String(error),
  );

export const figure = (label: string, value: Child, tone = "") =>
  h("div", `figure ${tone}`, h("span", {}, label), h("b", {}, value));

export const words = (name: string) => name.replaceAll("_", " ");

export function tone(status: string): string {
  if (status === "passed" || status === "completed") return "good";
  return ["not_run", "unscored", "running", "paused", "canceled"].includes(status)
    ? "plain"
    : "bad";
}

export const pill = (status: string) => h("span", `pill ${tone(status)}`, words(status));

/** A button for work that takes time and may fail. It keeps the focus meanwhile. */
export function action(label: Child, errors: HTMLElement, work: () => Promise<void>, style = "") {
  const button = h("button", { class: style || false, type: "button" }, label);
  button.addEventListener("click", async () => {
    if (button.ariaBusy) return;
    button.ariaBusy = "true";
    errors.querySelector(":scope > .notice")?.remove();
    try {
      await work();
    } catch (error) {
      fill(errors, notice(error));
    } finally {
      button.ariaBusy = null;
    }
  });
  return button;
}

export const shortcut = () => h("kbd", { "aria-hidden": "true" }, "Ctrl ↵");

/** What was typed outlasts a reload, where the browser allows it. */
export const drafts = {
  get(key: string): string | null {
    try {
      return localStorage.getItem(`proctor:${key}`);
    } catch {
      return null;
    }
  },
  set(key: string, text: string | null): void {
    try {
      if (text === null) localStorage.removeItem(`proctor:${key}`);
      else localStorage.setItem(`proctor:${key}`, text);
    } catch {
      // Storage is full or turned off; the editor still has the text.
    }
  },
};
