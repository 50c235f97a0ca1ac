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
  const words = escaped(String(chosen.get("words"))).toLowerCase();
  const start = `<details data-status="${chosen.get("status")}`;
  if (words) searchable ??= rows.map((row) => row.replace(/<[^>]*>/g, "").toLowerCase());
  matching = rows.filter(
    (row, at) => row.startsWith(start) && (!words || searchable?.[at]?.includes(words)),
  );
  list.replaceChildren();
  showMore();
});
filter.addEventListener("submit", (event) => event.preventDefault());
more.addEventListener("click", showMore);
filter.hidden = false;
showCount();
