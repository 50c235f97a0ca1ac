import { get, post } from "./api";
import { type Stats, calibrationView } from "./calibration";
import { type Attempt, type Heading, authorship } from "./challenge";
import { h } from "./dom";
import { LANGUAGES, type Language, action, card, drafts, field, pill, select } from "./widgets";

interface Listing {
  challenges: (Heading & { solved: boolean; attempts: Attempt[] })[];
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
      h("small", {}, [LANGUAGES[challenge.language], authorship(challenge), tries].join(" · ")),
    ),
    status && pill(status),
  );
}

export async function challengesView(): Promise<HTMLElement> {
  const listing = await get<Listing>("v1/challenges");
  const stats = await get<Stats>("v1/challenges/stats");
  const language = select(LANGUAGES, drafts.get("challenges:language") as Language);
  language.addEventListener("change", () => drafts.set("challenges:language", language.value));
  const errors = h("div");
  const starters = listing.shipped.map(({ name, title }) =>
    action(
      [h("b", {}, title), h("small", {}, name)],
      errors,
      async () => {
        const begun = listing.challenges.find(
          (own) => own.title === title && own.language === language.value,
        );
        const { id } =
          begun ??
          (await post<Heading>("v1/challenges", { builtin: name, language: language.value }));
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
