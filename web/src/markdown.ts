// The little Markdown that statements and models use. HTML stays text, and links lead nowhere.
import { type Child, h } from "./dom";

const SPAN = /(`[^`]+`|\*\*[^*]+\*\*|\b_[^_]+_\b|\[[^\]]+\](?:\([^)]*\)|\[[^\]]*\]))/;
const FENCED = /^(?:```|~~~).*\n([\s\S]*?)^(?:```|~~~).*$/m;
const ITEM = /^ *(?:[-*]|\d+\.) +/m;

function spans(text: string): Child {
  return text.split(SPAN).map((part, at) => {
    if (at % 2 === 0) return part;
    if (part.startsWith("`")) return h("code", {}, part.slice(1, -1));
    if (part.startsWith("*")) return h("strong", {}, spans(part.slice(2, -2)));
    return part.startsWith("_") ? h("em", {}, part.slice(1, -1)) : part.slice(1, part.indexOf("]"));
  });
}

function block(text: string): Child {
  const heading = /^#+ +(.*)/.exec(text);
  if (heading)
    return [h("h3", {}, spans(heading[1] ?? "")), block(text.slice(heading[0].length + 1))];
  if (/^( {4}|\|)/.test(text)) return h("pre", {}, text);
  const [lead = "", ...items] = text.split(ITEM);
  const list = /^ *\d+\. /m.test(text) ? "ol" : "ul";
  return [
    lead.trim() && h("p", {}, spans(lead)),
    items.length > 0 &&
      h(
        list,
        {},
        items.map((item) => h("li", {}, spans(item))),
      ),
  ];
}

export function markdown(source: string): HTMLElement {
  const parts = source.replaceAll("\r\n", "\n").split(FENCED);
  const blocks = (text: string) => text.replace(/^\[[^\]]+\]: .*$/gm, "").split(/\n\s*\n/);
  return h(
    "div",
    "prose",
    parts.map((part, at) =>
      at % 2 === 1
        ? h("pre", {}, part)
        : blocks(part).map((text) => block(text.replace(/^\n+/, ""))),
    ),
  );
}
