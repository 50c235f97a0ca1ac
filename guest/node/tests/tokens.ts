// Splits a trusted JavaScript or TypeScript file into tokens, with each bracket's partner.

export interface Token {
  kind: "name" | "string" | "template" | "sign" | "other";
  text: string; // Of a string, without its quotes.
  start: number;
  end: number;
  partner: number; // The index of the matching bracket, or of this token.
  within: number; // The index of the bracket that encloses this token, or -1.
}

const SKIPPED = /(?:\s+|\/\/.*|\/\*[^]*?(?:\*\/|$)|^#!.*)*/y;
const NAME = /[\p{ID_Start}_$#][\p{ID_Continue}$]*/uy;
const NUMBER = /\d[\w.]*/y;
const STRING = /"(?:[^"\\\n]|\\[^])*"|'(?:[^'\\\n]|\\[^])*'/y;
const TEMPLATE_PART = /[`}](?:[^`\\$]|\\[^]|\$(?!\{))*(?:`|\$\{)/y;
const PATTERN = /\/(?:[^/\\[\n]|\\.|\[(?:[^\]\\\n]|\\.)*\])+\/\w*/y;
const SIGN = /[=!]==?|=>|\.\.\.|&&|\|\||\?\?|\?\.(?!\d)|\+\+|--|[-+*/%<>&|^]=|[^]/y;
const BEFORE_A_VALUE = /^(return|typeof|case|in|of|void|delete|yield|await|else|throw)$/;

function mayStartPattern(last: Token | undefined): boolean {
  if (last?.kind === "name") return BEFORE_A_VALUE.test(last.text);
  return !last || (last.kind === "sign" && !/^([)\]]|\+\+|--)$/.test(last.text));
}

export function tokenize(text: string): Token[] {
  const tokens: Token[] = [];
  const open: number[] = [];
  let at = 0;
  const match = (pattern: RegExp): string | undefined => {
    pattern.lastIndex = at;
    return pattern.exec(text)?.[0];
  };
  const next = (): [Token["kind"], string] => {
    const resumes = text[at] === "}" && tokens[open.at(-1) ?? -1]?.kind === "template";
    const choices: [Token["kind"], RegExp | false][] = [
      ["name", NAME],
      ["other", NUMBER],
      ["string", STRING],
      ["template", (text[at] === "`" || resumes) && TEMPLATE_PART],
      ["other", text[at] === "/" && mayStartPattern(tokens.at(-1)) && PATTERN],
    ];
    for (const [kind, pattern] of choices) {
      const found = pattern && match(pattern);
      if (found) return [kind, found];
    }
    return ["sign", match(SIGN)!];
  };
  while ((at += match(SKIPPED)!.length) < text.length) {
    const [kind, found] = next();
    const index = tokens.length;
    const token: Token = {
      kind,
      text: found,
      start: at,
      end: (at += found.length),
      partner: index,
      within: -1,
    };
    const isBracket = kind === "sign" || kind === "template";
    if (isBracket && /^[)\]}]/.test(found) && open.length > 0) {
      token.partner = open.pop()!;
      tokens[token.partner].partner = index;
    }
    token.within = open.at(-1) ?? -1;
    if (kind === "template" ? found.endsWith("${") : isBracket && /^[([{]$/.test(found))
      open.push(index);
    if (kind === "string" || (kind === "template" && /^`[^]*`$/.test(found))) {
      Object.assign(token, { kind: "string", text: found.slice(1, -1) });
    }
    tokens.push(token);
  }
  return tokens;
}

/** Reads tokens by position, where one past either end is blank. */
export class Tokens {
  readonly all: Token[];

  constructor(readonly source: string) {
    this.all = tokenize(source);
  }

  /** The text of a name or a sign. */
  word(at: number): string {
    const token = this.all[at] as Token | undefined;
    return token?.kind === "name" || token?.kind === "sign" ? token.text : "";
  }

  isName(at: number): boolean {
    return this.all[at]?.kind === "name";
  }

  /** A name that is not a property of something. */
  isVariable(at: number): boolean {
    return this.isName(at) && !/^\??\.$/.test(this.word(at - 1));
  }

  string(at: number): string | undefined {
    return this.all[at]?.kind === "string" ? this.all[at].text : undefined;
  }

  /** The names of `a.b.c` that starts at `at`. */
  path(at: number): string[] {
    const names = [this.word(at)];
    for (; this.word(at + 1) === "." && this.isName(at + 2); at += 2) names.push(this.word(at + 2));
    return names;
  }

  where(test: (at: number) => boolean): number[] {
    return [...this.all.keys()].filter(test);
  }

  line(at: number): number {
    return this.source.slice(0, this.all[at].start).split("\n").length;
  }
}
