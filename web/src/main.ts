import { agentRunView, solveView } from "./agent_run";
import { agentsView } from "./agents";
import { challengeView } from "./challenge";
import { challengesView } from "./challenges";
import { fill, h } from "./dom";
import { drafts } from "./drafts";
import { loadLanguages } from "./languages";
import { reviewView } from "./review";
import { runView } from "./run";
import { notice } from "./widgets";

const main = document.querySelector("main")!;
let leaving = new AbortController();

/** `signal` ends the view's connections when the user leaves it. */
async function viewOf([view, id, inner]: string[], signal: AbortSignal): Promise<HTMLElement> {
  await loadLanguages();
  switch (view) {
    case "challenges":
      return id ? challengeView(id) : challengesView();
    case "agents":
      return inner ? solveView(inner) : id ? agentRunView(id, signal) : agentsView();
    case "review":
      return reviewView(id && decodeURIComponent(id));
    default:
      return runView();
  }
}

async function navigate(): Promise<void> {
  leaving.abort();
  const { signal } = (leaving = new AbortController());
  const route = (location.hash.slice(1) || "run").split("/");
  for (const link of document.querySelectorAll<HTMLAnchorElement>("nav a")) {
    link.ariaCurrent = link.hash === `#${route[0]}` ? "page" : null;
  }
  const view = await viewOf(route, signal).catch((error) =>
    h("div", "stack", notice(error), h("button", { onclick: navigate }, "Try again")),
  );
  if (signal.aborted) return;
  const hadFocus = main.contains(document.activeElement);
  if (main.querySelector("h1")) scrollTo(0, 0);
  fill(main, view);
  if (hadFocus) main.focus({ preventScroll: true });
  document.title = [main.querySelector("h1")?.textContent, "proctor"].filter(Boolean).join(" · ");
}

function offerThemes(): void {
  const { style } = document.documentElement;
  style.colorScheme = drafts.get("theme") ?? "";
  document.querySelector("#theme")?.addEventListener("click", () => {
    const other = matchMedia("(prefers-color-scheme: dark)").matches ? "light" : "dark";
    style.colorScheme = style.colorScheme === other ? "" : other;
    drafts.set("theme", style.colorScheme || null);
  });
}

offerThemes();
addEventListener("hashchange", navigate);
void navigate();
