import { type Child, append, h } from "./dom";
import { markdown } from "./markdown";

/** A step of an agent run, or an event of its stream. */
export interface Step {
  type: string;
  text?: string;
  thought?: string;
  input?: { command?: string };
  output?: string;
  isError?: boolean;
  ms?: number;
  shell?: { exitCode: number | null };
  command?: string;
  data?: string;
  status?: string;
}

const LONGEST_LIVE_OUTPUT = 50_000;

const command = (text: string, remark: Child) =>
  h("div", "command", h("pre", "grow", h("span", "dim", "$ "), text), remark);

function stepView(step: Step): HTMLElement | undefined {
  if (step.type === "text" || step.type === "message") {
    return h(
      "li",
      {},
      h("small", "dim", step.type === "text" ? "The agent" : "You"),
      markdown(step.text ?? ""),
    );
  }
  if (step.type === "handover") return h("li", "dim", "Paused. ", step.text);
  if (step.type === "resume") return h("li", "dim", "Resumed.");
  if (step.type !== "tool") return undefined;
  const code = step.shell?.exitCode;
  const remark =
    step.isError || code
      ? h("span", "pill bad", code ? `exit ${code}` : "error")
      : h("small", "dim", `${step.ms ?? 0} ms`);
  return h(
    "li",
    {},
    step.thought && h("p", "said dim", step.thought),
    command(step.input?.command ?? JSON.stringify(step.input), remark),
    step.output && h("pre", { class: "output", tabindex: 0 }, step.output),
  );
}

/** The steps so far, and after them the command that is running. */
export class Timeline {
  readonly element = h("ol", { class: "steps", role: "log" });
  private live?: HTMLElement;
  private output = h("pre");

  add(event: Step): void {
    if (event.type === "thought") {
      this.startLive(h("p", "said dim", event.text));
    } else if (event.type === "exec") {
      this.output = h("pre", "output");
      this.startLive([
        command(event.command ?? "", h("span", "pill plain", "running")),
        this.output,
      ]);
    } else if (event.type === "output") {
      this.output.textContent = append(this.output, event.data).textContent.slice(
        -LONGEST_LIVE_OUTPUT,
      );
      this.output.scrollTop = this.output.scrollHeight;
    } else {
      const view = stepView(event);
      if (!view && event.type !== "done") return;
      this.live?.remove();
      this.live = undefined;
      append(this.element, view);
    }
  }

  private startLive(content: Child): void {
    this.live ??= this.element.appendChild(h("li", "live"));
    append(this.live, content);
  }
}
