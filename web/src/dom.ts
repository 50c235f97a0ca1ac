// Everything reaches the document through here, as text nodes: no string is ever parsed as markup.

export type Child = Node | string | number | null | undefined | false | Child[];
type Attributes = Record<string, string | number | boolean | ((event: Event) => void)>;

// Control characters, and those that reorder text.
const HIDDEN = /[\0-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]/g;

export function visible(text: string): string {
  return text.replaceAll("\r\n", "\n").replace(HIDDEN, (character) => {
    const code = character.charCodeAt(0);
    return (code < 256 ? "\\x" : "\\u") + code.toString(16).padStart(2, "0");
  });
}

export function append<Parent extends Element>(parent: Parent, ...children: Child[]): Parent {
  for (const child of children) {
    if (Array.isArray(child)) child.forEach((inner) => append(parent, inner));
    else if (child instanceof Node) parent.append(child);
    else if (child || child === 0) parent.append(visible(String(child)));
  }
  return parent;
}

export function fill<Parent extends Element>(parent: Parent, ...children: Child[]): Parent {
  parent.replaceChildren();
  return append(parent, children);
}

function made<Made extends Element>(
  element: Made,
  attributes: Attributes,
  children: Child[],
): Made {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name.slice("on".length), value);
    else if (value !== false) element.setAttribute(name, value === true ? "" : String(value));
  }
  return append(element, children);
}

/** A string in place of the attributes is the class. */
export function h<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Attributes | string = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const named = typeof attributes === "string" ? { class: attributes || false } : attributes;
  return made(document.createElement(tag), named, children);
}

export function svg(tag: string, attributes: Attributes, ...children: Child[]): SVGElement {
  return made(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}
