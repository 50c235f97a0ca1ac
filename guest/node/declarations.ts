// Reads parameter types from the declarations that tsc writes for a solution. It knows only the
// types that JSON's values must be converted for; any other is a name that nothing declares.

export type Type =
  | { kind: "name"; name: string; parts: Type[] }
  | { kind: "union" | "tuple"; parts: Type[] }
  | { kind: "object"; fields: Map<string, Type>; others: Type }
  | { kind: "function"; parameters: Parameter[] };

export interface Parameter {
  type: Type;
  optional: boolean;
  rest: boolean;
}

export const UNKNOWN: Type = { kind: "name", name: "unknown", parts: [] };

const TOKEN =
  /\/\*[^]*?\*\/|\/\/.*|(["'`])(?:\\.|(?!\1)[^\\])*\1|[\p{ID_Continue}$]+|=>|\.\.\.|\S/gu;
const OPENERS = new Set("([{<");
const CLOSERS = new Set(")]}>");

export class Declarations {
  private readonly tokens: string[];
  private readonly named = new Map<string, Type | undefined>();
  private readonly functions = new Map<string, Parameter[][]>();

  constructor(text: string) {
    this.tokens = (text.match(TOKEN) ?? []).filter((token) => !token.startsWith("/"));
  }

  /** The parameters of each overload, under the exported name or else the function's own. */
  overloads(name: string, ownName: string): Parameter[][] {
    let found = this.functions.get(name);
    if (!found) {
      found = this.readOverloads(name);
      if (found.length === 0) found = this.readOverloads(ownName);
      this.functions.set(name, found);
    }
    return found;
  }

  /** What an alias or an interface stands for. */
  lookUp(name: string): Type | undefined {
    if (!this.named.has(name)) {
      const [alias] = this.readersAfter("type", name);
      const [shape] = this.readersAfter("interface", name);
      this.named.set(name, alias?.skipTo("=").skip().type() ?? shape?.skipTo("{").type());
    }
    return this.named.get(name);
  }

  private readOverloads(name: string): Parameter[][] {
    const found = this.readersAfter("function", name).map((at) => at.skipTo("(").parameters());
    for (const reader of this.readersAfter("const", name)) {
      let type: Type | undefined = reader.skip().type();
      if (type.kind === "name") type = this.lookUp(type.name);
      if (type?.kind === "function") found.push(type.parameters);
    }
    return found;
  }

  private readersAfter(keyword: string, name: string): Reader[] {
    return this.tokens.flatMap((token, at) =>
      token === keyword && this.tokens[at + 1] === name ? [new Reader(this.tokens, at + 2)] : [],
    );
  }
}

/** Every method ends, on any tokens: what it does not understand, it skips. */
class Reader {
  constructor(
    private readonly tokens: string[],
    private at: number,
  ) {}

  /** Past one token, or one bracketed group. */
  skip(): this {
    let depth = 0;
    do {
      const token = this.tokens[this.at++];
      depth += Number(OPENERS.has(token)) - Number(CLOSERS.has(token));
    } while (depth > 0 && this.at < this.tokens.length);
    return this;
  }

  /** Up to one of these tokens, or to the end of the enclosing group. */
  skipTo(...wanted: string[]): this {
    while (!this.atEnd() && !wanted.includes(this.tokens[this.at])) this.skip();
    return this;
  }

  parameters(): Parameter[] {
    const all = this.group((): Parameter | undefined => {
      const rest = this.accept("...");
      const isThis = this.tokens[this.at] === "this";
      const optional = this.skip().accept("?");
      const type = this.accept(":") ? this.type() : UNKNOWN;
      return isThis ? undefined : { type, optional, rest };
    });
    return all.filter((parameter): parameter is Parameter => parameter !== undefined);
  }

  type(): Type {
    const parts: Type[] = [];
    this.accept("|");
    do {
      this.accept("readonly");
      let type = this.primary();
      while (this.tokens[this.at] === "[") {
        type =
          this.tokens[this.at + 1] === "]"
            ? { kind: "name", name: "Array", parts: [type] }
            : UNKNOWN;
        this.skip();
      }
      parts.push(type);
    } while (this.accept("|"));
    return parts.length === 1 ? parts[0] : { kind: "union", parts };
  }

  private primary(): Type {
    if (this.tokens[this.at] === "<") this.skip();
    if (this.atEnd()) return UNKNOWN;
    const token = this.tokens[this.at];
    if (token === "{") return this.object();
    if (token === "[") return { kind: "tuple", parts: this.group(() => this.element()) };
    if (token === "(") {
      const isFunction = new Reader(this.tokens, this.at).skip().accept("=>");
      if (isFunction) return { kind: "function", parameters: this.parameters() };
      return this.group(() => this.type())[0] ?? UNKNOWN;
    }
    this.at++;
    const parts = this.tokens[this.at] === "<" ? this.group(() => this.type()) : [];
    return { kind: "name", name: token, parts };
  }

  private element(): Type {
    if (this.tokens[this.at + 1] === ":") this.at += 2;
    return this.type();
  }

  private object(): Type {
    const fields = new Map<string, Type>();
    let others = UNKNOWN;
    this.group(() => {
      if (this.tokens[this.at + 1] !== ":") this.accept("readonly");
      const key = this.tokens[this.at];
      this.skip().accept("?");
      if (!this.accept(":")) return;
      if (key === "[") others = this.type();
      else fields.set(key.replace(/^["']|["']$/g, ""), this.type());
    });
    return { kind: "object", fields, others };
  }

  /** The items between the bracket that is next and its partner. */
  private group<Item>(read: () => Item): Item[] {
    const items: Item[] = [];
    for (this.at++; !this.atEnd();) {
      items.push(read());
      if (!this.skipTo(",", ";").atEnd()) this.at++;
    }
    this.at++;
    return items;
  }

  private accept(token: string): boolean {
    if (this.tokens[this.at] !== token) return false;
    this.at++;
    return true;
  }

  private atEnd(): boolean {
    return this.at >= this.tokens.length || CLOSERS.has(this.tokens[this.at]);
  }
}
