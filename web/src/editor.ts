import { closeBrackets, closeBracketsKeymap } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap, indentWithTab } from "@codemirror/commands";
import { javascript } from "@codemirror/lang-javascript";
import { json } from "@codemirror/lang-json";
import { python } from "@codemirror/lang-python";
import {
  LanguageSupport,
  StreamLanguage,
  type StreamParser,
  bracketMatching,
  indentOnInput,
  indentUnit,
  syntaxHighlighting,
} from "@codemirror/language";
import { c, cpp, java, kotlin } from "@codemirror/legacy-modes/mode/clike";
import { go } from "@codemirror/legacy-modes/mode/go";
import { rust } from "@codemirror/legacy-modes/mode/rust";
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
import { drafts } from "./drafts";

const streamed = (mode: StreamParser<unknown>) => () =>
  new LanguageSupport(StreamLanguage.define(mode));

// A language that is not here is edited without colours.
const SYNTAXES: Record<string, () => LanguageSupport> = {
  python,
  javascript,
  typescript: () => javascript({ typescript: true }),
  java: streamed(java),
  kotlin: streamed(kotlin),
  c: streamed(c),
  cpp: streamed(cpp),
  go: streamed(go),
  rust: streamed(rust),
  json,
};
const TWO_SPACES = ["javascript", "typescript", "json"];
const LEAVING = "Tab indents. To leave the editor, press Escape and then Tab.";

const nonce = document.querySelector<HTMLMetaElement>("meta[name=style-nonce]")?.content ?? "";
const allowedStyles = EditorView.cspNonce.of(nonce);

export class Editor {
  private readonly frame = h("div", "editor");
  readonly element = h("div", {}, this.frame, h("small", "dim", LEAVING));
  private readonly view = new EditorView({ parent: this.frame, extensions: [allowedStyles] });
  private original = "";
  private draft?: string;
  private adopting = false;
  onEdit?: () => void;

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

  get edited(): boolean {
    return !this.holds(this.original);
  }

  /** Whatever the line ends of `text`, which the editor does not keep. */
  holds(text: string): boolean {
    return this.text === text.replace(/\r\n?/g, "\n");
  }

  /** Starts from `text` anew, by an edit that can be undone. */
  restart(text: string): void {
    this.original = this.text = text;
    this.keep();
  }

  private keep(): void {
    if (this.draft && !this.adopting) drafts.set(this.draft, this.edited ? this.text : null);
  }

  private adopt(text: string | null): void {
    this.adopting = true;
    this.text = text ?? this.original;
    this.adopting = false;
  }

  /** With a `draft` key, edits are kept under it, and earlier ones take the place of `text`. */
  open(syntax: string, text: string, draft?: string): this {
    [this.original, this.draft] = [text, draft];
    if (draft) drafts.follow(draft, (newer) => this.draft === draft && this.adopt(newer));
    const extensions = [
      allowedStyles,
      EditorView.contentAttributes.of({ "aria-label": this.label, "aria-description": LEAVING }),
      EditorView.updateListener.of((update) => {
        if (!update.docChanged) return;
        this.keep();
        this.onEdit?.();
      }),
      keymap.of([
        { key: "Mod-Enter", run: () => (this.run?.(), true) },
        ...closeBracketsKeymap,
        ...defaultKeymap,
        ...historyKeymap,
        indentWithTab,
      ]),
      indentUnit.of(TWO_SPACES.includes(syntax) ? "  " : "    "),
      SYNTAXES[syntax]?.() ?? [],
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

export function highlightedPython(code: string): Child[][] {
  const lines: Child[][] = [[]];
  highlightCode(
    code,
    python().language.parser.parse(code),
    classHighlighter,
    (text, classes) => lines.at(-1)?.push(classes ? h("span", classes, text) : text),
    () => lines.push([]),
  );
  return lines;
}
