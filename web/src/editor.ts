import { closeBrackets, closeBracketsKeymap } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap, indentWithTab } from "@codemirror/commands";
import { javascript } from "@codemirror/lang-javascript";
import { json } from "@codemirror/lang-json";
import { python } from "@codemirror/lang-python";
import {
  LanguageSupport,
  StreamLanguage,
  bracketMatching,
  indentOnInput,
  indentUnit,
  syntaxHighlighting,
} from "@codemirror/language";
import { java, kotlin } from "@codemirror/legacy-modes/mode/clike";
import { EditorState } from "@codemirror/state";
import {
  EditorView,
  highlightActiveLineGutter,
  highlightSpecialChars,
  keymap,
  lineNumbers,
} from "@codemirror/view";
import { classHighlighter, highlightCode } from "@lezer/highlight";
import { type Child, h } from "./dom";
import { type Language, drafts } from "./widgets";

type Syntax = Language | "json";

const SYNTAXES: Record<Syntax, () => LanguageSupport> = {
  python,
  typescript: () => javascript({ typescript: true }),
  java: () => new LanguageSupport(StreamLanguage.define(java)),
  kotlin: () => new LanguageSupport(StreamLanguage.define(kotlin)),
  json,
};

const nonce = document.querySelector<HTMLMetaElement>("meta[name=style-nonce]")?.content ?? "";
const allowedStyles = EditorView.cspNonce.of(nonce);

export class Editor {
  readonly element = h("div", "editor");
  private readonly view = new EditorView({ parent: this.element, extensions: [allowedStyles] });

  constructor(
    private readonly label: string,
    private readonly run?: () => void,
  ) {}

  get text(): string {
    return this.view.state.doc.toString();
  }

  /** As an edit, which can be undone. */
  set text(insert: string) {
    this.view.dispatch({ changes: { from: 0, to: this.view.state.doc.length, insert } });
  }

  /** With a `draft` key, edits are kept under it, and earlier ones take the place of `text`. */
  open(syntax: Syntax, text: string, draft?: string): this {
    const extensions = [
      allowedStyles,
      EditorView.contentAttributes.of({
        "aria-label": this.label,
        "aria-description": "Tab indents. To leave, press Escape and then Tab.",
      }),
      EditorView.updateListener.of((update) => {
        if (update.docChanged && draft) drafts.set(draft, this.text === text ? null : this.text);
      }),
      keymap.of([
        { key: "Mod-Enter", run: () => (this.run?.(), true) },
        ...closeBracketsKeymap,
        ...defaultKeymap,
        ...historyKeymap,
        indentWithTab,
      ]),
      indentUnit.of(syntax === "typescript" || syntax === "json" ? "  " : "    "),
      SYNTAXES[syntax](),
      syntaxHighlighting(classHighlighter),
      [lineNumbers(), highlightActiveLineGutter(), highlightSpecialChars(), bracketMatching()],
      [history(), indentOnInput(), closeBrackets()],
    ];
    this.view.setState(
      EditorState.create({ doc: (draft && drafts.get(draft)) ?? text, extensions }),
    );
    return this;
  }
}

export function highlightedLines(syntax: Syntax, code: string): Child[][] {
  const lines: Child[][] = [[]];
  highlightCode(
    code,
    SYNTAXES[syntax]().language.parser.parse(code),
    classHighlighter,
    (text, classes) => lines.at(-1)?.push(classes ? h("span", classes, text) : text),
    () => lines.push([]),
  );
  return lines;
}
