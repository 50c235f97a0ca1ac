import { get } from "./api";
import { fill, h } from "./dom";
import { type Episode, startEpisode } from "./review_episode";
import { field, notice, select } from "./widgets";

const FIRST_TASK = "py-review-easy";

/** The view and its episode last as long as the tab, so that leaving Review loses nothing. */
class Review {
  readonly element: HTMLElement;
  private readonly selector: HTMLSelectElement;
  private readonly stage = h("div");
  private connection = new AbortController();
  private episode?: Episode;
  private task = "";

  constructor(tasks: Record<string, string>) {
    this.selector = select(tasks, FIRST_TASK);
    const begin = () => this.begin(this.selector.value);
    this.selector.addEventListener("change", begin);
    const restart = h("button", { type: "button", onclick: begin }, "New episode");
    const toolbar = h(
      "div",
      "toolbar",
      h("h1", "grow", "Review"),
      field("Task", this.selector),
      restart,
    );
    this.element = h("div", "stack", toolbar, this.stage);
    addEventListener("beforeunload", (event) => {
      if (this.episode?.hasUnsentWork()) event.preventDefault();
    });
  }

  async visit(chosen: string | undefined): Promise<void> {
    const known = [...this.selector.options].some(({ value }) => value === chosen);
    const task = chosen && known ? chosen : this.selector.value;
    if (task !== this.task || !this.episode) await this.begin(task);
    this.nameTask();
  }

  private async begin(task: string): Promise<void> {
    if (
      this.episode?.hasUnsentWork() &&
      !confirm("Discard the findings and the patch that you have not sent?")
    ) {
      return this.nameTask();
    }
    this.connection.abort();
    const { signal } = (this.connection = new AbortController());
    [this.task, this.episode] = [task, undefined];
    this.nameTask();
    fill(this.stage, h("p", "empty", "Starting the episode…"));
    try {
      const episode = await startEpisode(task, signal);
      if (!signal.aborted) fill(this.stage, (this.episode = episode).element);
    } catch (error) {
      if (!signal.aborted) fill(this.stage, notice(error));
    }
  }

  private nameTask(): void {
    this.selector.value = this.task;
    if (location.hash.startsWith("#review")) {
      history.replaceState(null, "", `#review/${encodeURIComponent(this.task)}`);
    }
  }
}

let review: Review | undefined;

export async function reviewView(chosen: string | undefined): Promise<HTMLElement> {
  if (!review) {
    const tasks = await get<{ task_id: string; difficulty: string }[]>("tasks");
    const names = tasks.map(({ task_id, difficulty }) => [task_id, `${task_id} (${difficulty})`]);
    review ??= new Review(Object.fromEntries(names));
  }
  await review.visit(chosen);
  return review.element;
}
