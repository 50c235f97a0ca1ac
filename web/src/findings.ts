import { type Child, h } from "./dom";
import { highlightedLines } from "./editor";
import { field, select } from "./widgets";

export interface Finding {
  line: number;
  title: string;
  category: string;
  severity: string;
}

const named = (...names: string[]) => Object.fromEntries(names.map((name) => [name, name]));
const CATEGORIES = named("bug", "security", "performance", "maintainability", "style", "testing");
const SEVERITIES = named("warning", "critical", "info");

/** Code in which a click on a line, or Enter, opens a finding below it. */
export class Listing {
  readonly element = h("fieldset", { class: "listing", "aria-label": "The code under review" });
  private readonly open = new Map<HTMLElement, () => Finding>();

  constructor(code: string) {
    const lines = highlightedLines("python", code.trimEnd()).map((text, at) =>
      this.line(at + 1, text),
    );
    this.element.append(...lines);
    // One stop for Tab; the arrow keys move among the lines.
    lines.forEach((line, at) => {
      line.tabIndex = at === 0 ? 0 : -1;
      line.addEventListener("focus", () =>
        lines.forEach((other) => (other.tabIndex = other === line ? 0 : -1)),
      );
      line.addEventListener("keydown", (event) => {
        const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
        if (!step) return;
        event.preventDefault();
        lines[at + step]?.focus();
      });
    });
  }

  /** Those that are open and say something. */
  get findings(): Finding[] {
    return [...this.open.values()].map((read) => read()).filter(({ title }) => title.trim());
  }

  markSent(): void {
    for (const [form, read] of this.open) {
      const { title, category } = read();
      if (title.trim()) form.before(h("p", "sent", h("span", "pill plain", category), " ", title));
      form.remove();
    }
    this.open.clear();
  }

  private line(number: number, text: Child): HTMLElement {
    const line = h(
      "button",
      { class: "line", "data-line": number },
      h("span", "number", number),
      h("code", {}, text),
    );
    line.addEventListener("click", () => {
      if (!this.open.has(line.nextElementSibling as HTMLElement))
        line.after(this.form(number, line));
      line.nextElementSibling?.querySelector("input")?.focus();
    });
    return line;
  }

  private form(line: number, opener: HTMLElement): HTMLElement {
    const title = h("input", {
      class: "grow",
      "aria-label": `What is wrong on line ${line}`,
      placeholder: "What is wrong here?",
    });
    const [category, severity] = [select(CATEGORIES), select(SEVERITIES)];
    const remove = () => {
      this.open.delete(form);
      form.remove();
      opener.focus();
    };
    const form = h(
      "div",
      "draft row",
      title,
      field("Category", category),
      field("Severity", severity),
      h("button", { class: "quiet", "aria-label": "Remove this finding", onclick: remove }, "✕"),
    );
    form.addEventListener("keydown", (event) => event.key === "Escape" && remove());
    this.open.set(form, () => ({
      line,
      title: title.value,
      category: category.value,
      severity: severity.value,
    }));
    return form;
  }
}
