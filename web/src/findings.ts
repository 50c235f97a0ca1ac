import { type Child, h } from "./dom";
import { highlightedPython } from "./editor";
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

const RESULTS: Record<string, [label: string, tone: string]> = {
  accepted: ["accepted", "good"],
  duplicate: ["a repeat", "bad"],
  not_understood: ["not understood: try other words", "plain"],
  false_positive: ["false alarm", "bad"],
};

function sentView({ title, category }: Finding, result = ""): HTMLElement {
  const [label, tone] = RESULTS[result] ?? ["sent", "plain"];
  return h(
    "p",
    "sent",
    h("span", `pill ${tone}`, label),
    " ",
    title,
    h("small", "dim", ` ${category}`),
  );
}

/** Code in which a click on a line, or Enter, opens a finding below it. */
export class Listing {
  readonly element = h("fieldset", { class: "listing", "aria-label": "The code under review" });
  private readonly open = new Map<HTMLElement, () => Finding>();

  constructor(code: string) {
    const lines = highlightedPython(code.trimEnd()).map((text, at) => this.line(at + 1, text));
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

  private get written(): [HTMLElement, Finding][] {
    const all = [...this.open].map(([form, read]): [HTMLElement, Finding] => [form, read()]);
    return all.filter(([, { title }]) => title.trim());
  }

  get hasUnsent(): boolean {
    return this.written.length > 0;
  }

  /** Hands over the written findings, and shows each with its result. Later ones stay open. */
  async send(deliver: (findings: Finding[]) => Promise<string[]>): Promise<void> {
    const { written } = this;
    for (const [form] of written) form.inert = true;
    try {
      const results = await deliver(written.map(([, finding]) => finding));
      written.forEach(([form, finding], at) => {
        form.replaceWith(sentView(finding, results[at]));
        this.open.delete(form);
      });
    } finally {
      for (const [form] of written) form.inert = false;
    }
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
    form.addEventListener("keydown", (event) => {
      if (event.key === "Escape") title.value.trim() ? opener.focus() : remove();
    });
    this.open.set(form, () => ({
      line,
      title: title.value,
      category: category.value,
      severity: severity.value,
    }));
    return form;
  }
}
