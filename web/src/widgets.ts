import { type Child, fill, h } from "./dom";

export function select<Key extends string>(options: Record<Key, string>, chosen?: string | null) {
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

/** A button for work that takes time and may fail. A double click or a held key counts once. */
export function action(label: Child, errors: HTMLElement, work: () => Promise<void>, style = "") {
  const button = h("button", { class: style || false, type: "button" }, label);
  button.addEventListener("keydown", (event) => {
    if (event.repeat && event.key === "Enter") event.preventDefault();
  });
  button.addEventListener("click", async ({ detail: clicks }) => {
    if (button.ariaBusy || clicks > 1) return;
    button.ariaBusy = "true";
    errors.querySelector(":scope > .notice")?.remove();
    try {
      await work();
    } catch (error) {
      fill(errors, notice(error));
      present(errors);
    } finally {
      button.ariaBusy = null;
    }
  });
  return button;
}

export const shortcut = () => h("kbd", { "aria-hidden": "true" }, "Ctrl ↵");

export const dated = (time: string | number) => new Date(time).toLocaleString();

/** Scrolls a result into view. The result takes the focus only if its holder has gone. */
export function present(result: HTMLElement): void {
  const holder = document.activeElement;
  if (!holder || holder === document.body || !holder.checkVisibility()) {
    result.tabIndex = -1;
    result.focus({ preventScroll: true });
  }
  result.scrollIntoView({ block: "nearest" });
}
