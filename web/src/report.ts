// Pages and filters the failures of `eval --report`. The rows are markup that proctor has escaped.
export {};

const PAGE = 50;
const ROW_END = "</details>";

const byId = (id: string) => document.getElementById(id)!;
const [filter, list, more] = [byId("filter") as HTMLFormElement, byId("failures"), byId("more")];
const rows = byId("all").textContent.split(ROW_END).slice(0, -1);
let matching = rows;
let searchable: string[] | undefined;

const escaped = (text: string) =>
  text
    .replaceAll("&", "&amp;")
    .replaceAll("<", "&lt;")
    .replaceAll(">", "&gt;")
    .replaceAll('"', "&quot;");

// Statuses and signals are spelt with underscores, which people type as spaces.
const normalised = (text: string) => text.toLowerCase().replaceAll("_", " ");

// An id is matched whole: "Example/3" is not "Example/31".
function has(text: string, word: string): boolean {
  if (!/\/\d+$/.test(word)) return text.includes(word);
  return text.split(word).some((rest, at) => at > 0 && !/^\d/.test(rest));
}

/** The rows that have the whole phrase; if none has, those with every word, in any order. */
function search(query: string): string[] {
  const words = normalised(escaped(query)).split(/\s+/).filter(Boolean);
  if (words.length === 0) return rows;
  const texts = (searchable ??= rows.map((row) => normalised(row.replace(/<[^>]*>/g, " "))));
  const having = (parts: string[]) =>
    rows.filter((_, at) => parts.every((part) => has(texts[at] ?? "", part)));
  const exact = having([words.join(" ")]);
  return exact.length > 0 ? exact : having(words);
}

function showCount(): void {
  byId("count").textContent = `Showing ${list.childElementCount} of ${matching.length}`;
  more.hidden = list.childElementCount >= matching.length;
}

function showMore(): void {
  const page = matching.slice(list.childElementCount, list.childElementCount + PAGE);
  list.insertAdjacentHTML("beforeend", page.map((row) => row + ROW_END).join(""));
  showCount();
}

filter.addEventListener("input", () => {
  const chosen = new FormData(filter);
  const start = `<details data-status="${chosen.get("status")}`;
  matching = search(String(chosen.get("words"))).filter((row) => row.startsWith(start));
  list.replaceChildren();
  showMore();
});
filter.addEventListener("submit", (event) => event.preventDefault());
more.addEventListener("click", showMore);
filter.hidden = false;
showCount();
