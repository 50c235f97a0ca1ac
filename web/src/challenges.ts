import { get, post } from "./api";
import { type Stats, calibrationView } from "./calibration";
import { type Attempt, type Heading, authorship } from "./challenge";
import { h } from "./dom";
import { drafts } from "./drafts";
import { languageChoices, titleOf } from "./languages";
import { action, card, field, pill, select } from "./widgets";

interface Listing {
  challenges: (Heading & { folder: string; solved: boolean; attempts: Attempt[] })[];
  shipped: { name: string; title: string }[];
}

function ownRow(challenge: Listing["challenges"][number]): HTMLElement {
  const { attempts } = challenge;
  const tries = `${attempts.length} ${attempts.length === 1 ? "attempt" : "attempts"}`;
  const status = challenge.solved ? "passed" : attempts.at(-1)?.status;
  return h(
    "a",
    { class: "item", href: `#challenges/${challenge.id}` },
    h(
      "span",
      "grow",
      h("b", {}, challenge.title),
      h("small", {}, [titleOf(challenge.language), authorship(challenge), tries].join(" · ")),
      h("small", {}, challenge.folder),
    ),
    status && pill(status),
  );
}

export async function challengesView(): Promise<HTMLElement> {
  const listing = await get<Listing>("v1/challenges");
  const stats = await get<Stats>("v1/challenges/stats");
  const language = select(languageChoices("cases"), drafts.get("challenges:language"));
  language.addEventListener("change", () => drafts.set("challenges:language", language.value));
  const errors = h("div");
  const starters = listing.shipped.map(({ name, title }) =>
    action(
      [h("b", {}, title), h("small", {}, name)],
      errors,
      async () => {
        const request = { builtin: name, language: language.value, reuse: true };
        const { id } = await post<Heading>("v1/challenges", request);
        location.hash = `challenges/${id}`;
      },
      "tile",
    ),
  );
  const none = h(
    "p",
    "empty",
    "Start one below, or have a tutor set one with ",
    h("code", {}, "proctor challenge new"),
    ".",
  );
  return h(
    "div",
    "stack",
    h("div", "toolbar", h("h1", {}, "Challenges")),
    h(
      "div",
      "columns lean-left",
      h(
        "div",
        "stack",
        card(
          "Yours",
          listing.challenges.length > 0 ? h("div", {}, listing.challenges.map(ownRow)) : none,
        ),
        card(["Built in", field("Language", language)], errors, h("div", "tiles", starters)),
      ),
      calibrationView(stats),
    ),
  );
}
