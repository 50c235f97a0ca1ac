import { post } from "./api";
import { type Child, fill, h } from "./dom";
import { type Verdict, verdictView } from "./verdict";
import { notice, present, shortcut } from "./widgets";

/** Judges what is in the editors. The latest run wins, and a verdict on other code says so. */
export class Trial {
  readonly start: HTMLButtonElement;
  readonly stop = h("button", { type: "button", hidden: true }, "Stop");
  private readonly warning = h("p", { class: "aside", hidden: true });
  private readonly result = h("div");
  readonly element = h("div", "stack trial", this.warning, this.result);
  private running?: AbortController;
  private judged?: string;

  constructor(
    label: string,
    private readonly path: string,
    private readonly request: () => object,
    placeholder?: Child,
  ) {
    this.start = h("button", { class: "primary", type: "button" }, label, shortcut());
    this.start.addEventListener("click", ({ detail: clicks }) => clicks > 1 || this.run());
    this.stop.addEventListener("click", () => {
      this.start.focus();
      this.track(undefined);
      this.show(h("p", "empty", "The run was stopped."));
    });
    fill(this.result, placeholder);
  }

  async run(): Promise<void> {
    const [request, own] = [this.request(), new AbortController()];
    this.track(own);
    const [view, judged] = await post<Verdict>(this.path, request, { signal: own.signal }).then(
      (verdict) => [verdictView(verdict), JSON.stringify(request)] as const,
      (error) => [notice(error)] as const,
    );
    if (own.signal.aborted) return;
    this.track(undefined);
    this.show(view, judged);
    present(this.element);
  }

  /** To be called whenever the request may have changed. */
  markIfStale(): void {
    const changed = this.judged !== JSON.stringify(this.request());
    const stale = this.judged !== undefined && (changed || this.running !== undefined);
    this.result.classList.toggle("stale", stale);
    this.warning.hidden = !stale;
    fill(
      this.warning,
      "This verdict is stale: ",
      this.running ? "a new run is under way." : "the code or the tests have changed.",
    );
  }

  private track(run: AbortController | undefined): void {
    this.running?.abort();
    this.running = run;
    this.start.ariaBusy = run ? "true" : null;
    this.stop.hidden = !run;
    this.markIfStale();
  }

  private show(view: Child, judged?: string): void {
    this.judged = judged;
    fill(this.result, view);
    this.markIfStale();
  }
}
