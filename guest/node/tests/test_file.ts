// What the text of a trusted file says: its imports, the names that it defines, and its tests.

import { Source } from "../request";
import { Tokens } from "./tokens";

const DEFINERS = ["function", "class", "const", "let", "var"];
const TEST_FUNCTIONS = /^[xf]?(test|it)$/;
const RUNNER_FUNCTIONS = /^([xf]?(test|it|describe)|suite)$/;

const GLOBAL_OWNERS = /^(global|globalThis|Math|console|process)$/;
const OF_BROWSERS =
  /^(window|document|navigator|(local|session)Storage|alert|prompt|XMLHttpRequest|requestAnimationFrame)$/;
/** Timers reach the solution in their own way, and the rest are the run's own business. */
const NOT_CARRIED =
  /^((set|clear)(Timeout|Interval|Immediate)|process\.(env|exitCode)|console\.assert)$/;

export interface Import {
  specifier: string;
  at: number;
  bindings: number[]; // The tokens that name what it gives.
  isOptional: boolean; // It is in a `try`.
}

export class TestFile {
  readonly tokens: Tokens;
  readonly imports: Import[];
  private readonly defined = new Set<string>();

  constructor(readonly source: Source) {
    const tokens = (this.tokens = new Tokens(source.text));
    this.imports = tokens
      .where((at) => tokens.string(at) !== undefined)
      .flatMap((at) => this.importAt(at) ?? []);
    for (const { bindings } of this.imports)
      for (const at of bindings) this.defined.add(tokens.word(at));
    for (const at of tokens.where((at) => DEFINERS.includes(tokens.word(at)))) {
      if (tokens.word(at - 1) === "declare") continue;
      for (const name of this.namesIn(at + 1, tokens.all[at + 1]?.partner))
        this.defined.add(tokens.word(name));
    }
  }

  importsAny(pattern: RegExp): boolean {
    return this.imports.some(({ specifier }) => pattern.test(specifier));
  }

  /** Whether the file calls a function of that name, which it has from nowhere. */
  callsGlobal(pattern: RegExp, fits: (open: number) => boolean = () => true): boolean {
    const { tokens } = this;
    return tokens.all.some((token, at) => {
      if (!tokens.isVariable(at) || !pattern.test(token.text) || this.defined.has(token.text))
        return false;
      const open = at + 2 * tokens.path(at).length - 1;
      const isMethod = tokens.word(tokens.all[open]?.partner + 1) === "{";
      return tokens.word(open) === "(" && !isMethod && fits(open);
    });
  }

  /** A runner's function gets a title first, or a table. */
  usesGlobalRunner(): boolean {
    const { tokens } = this;
    return (
      this.callsGlobal(
        RUNNER_FUNCTIONS,
        (open) =>
          tokens.word(open - 1) === "each" ||
          tokens.word(open - 1) === "todo" ||
          tokens.all
            .slice(open, tokens.all[open].partner)
            .some((token) => token.within === open && /^(=>|function)$/.test(token.text)),
      ) || /\b(test|it|describe)\.each`/.test(tokens.source)
    );
  }

  /** The title of the outermost test around a token, where that is a plain string. */
  titleAround(at: number): string | undefined {
    const { tokens } = this;
    let title: string | undefined;
    for (let open = tokens.all[at].within; open >= 0; open = tokens.all[open].within) {
      const callee = /^(skip|only|concurrent)$/.test(tokens.word(open - 1)) ? open - 3 : open - 1;
      if (
        tokens.word(open) !== "(" ||
        !tokens.isVariable(callee) ||
        !TEST_FUNCTIONS.test(tokens.word(callee))
      )
        continue;
      const isPlain = tokens.word(open + 2) === "," && !tokens.string(open + 1)?.includes("\\");
      title = isPlain ? tokens.string(open + 1) : undefined;
    }
    return title;
  }

  /** Top-level functions without parameters that are named as tests, and that nothing uses. */
  uncalledTests(): string[] {
    const { tokens } = this;
    const isUncalled = (at: number): boolean =>
      tokens.word(at - 1) === "function" &&
      tokens.all[at].within < 0 &&
      !/^(=|=>|!|\+|void|default)$/.test(
        tokens.word(tokens.word(at - 2) === "async" ? at - 3 : at - 2),
      ) &&
      /^(test|main$)/.test(tokens.word(at)) &&
      tokens.word(at + 2) === ")" &&
      tokens.where((other) => tokens.word(other) === tokens.word(at)).length === 1;
    return tokens.where(isUncalled).map((at) => tokens.word(at));
  }

  /** The names that an import takes or leads to, and that are then only called. */
  onlyCalled({ at, bindings }: Import): string[] {
    const { tokens } = this;
    const isCalled = (use: number): boolean => tokens.word(use + 1) === "(";
    return bindings.flatMap((binding) => {
      const uses = tokens.where(
        (use) => use > at && tokens.isVariable(use) && tokens.word(use) === tokens.word(binding),
      );
      if (
        tokens.word(tokens.all[binding].within) === "{" &&
        tokens.all[tokens.all[binding].within].partner < at
      ) {
        const isRenamed = /^(as|:)$/.test(tokens.word(binding - 1));
        return uses.length > 0 && uses.every(isCalled)
          ? [tokens.word(isRenamed ? binding - 2 : binding)]
          : [];
      }
      const members = uses.filter((use) => tokens.word(use + 1) === ".").map((use) => use + 2);
      const read = new Set(members.filter((use) => !isCalled(use)).map((use) => tokens.word(use)));
      return members.map((use) => tokens.word(use)).filter((name) => !read.has(name));
    });
  }

  /** The usual globals that the file assigns or spies on. One that it makes up stays its secret. */
  replacedGlobals(): string[] {
    const { tokens } = this;
    const paths = tokens
      .where((at) => tokens.isVariable(at) && GLOBAL_OWNERS.test(tokens.word(at)))
      .flatMap((at) => {
        const path = tokens.path(at);
        const after = at + 2 * path.length - 1;
        const key = /^[,[]$/.test(tokens.word(after)) ? tokens.string(after + 1) : undefined;
        if (key !== undefined) return [[...path, key]];
        const isSet = tokens.word(after) === "=" || path[1] === "env";
        return path.length > 1 && isSet ? [path.slice(0, 3)] : [];
      })
      .map((path) => (path[0].startsWith("global") ? path.slice(1) : path))
      .filter(([name]) => name in globalThis || OF_BROWSERS.test(name))
      .map((path) => path.join("."))
      .filter((path) => !NOT_CARRIED.test(path));
    return /useFakeTimers|mock\.timers/.test(tokens.source) ? [...paths, "performance"] : paths;
  }

  private importAt(at: number): Import | undefined {
    const { tokens } = this;
    const found = {
      specifier: tokens.string(at)!,
      at,
      bindings: [] as number[],
      isOptional: false,
    };
    if (tokens.word(at - 1) === "import") return found;
    if (tokens.word(at - 1) === "from") {
      let start = at;
      while (start > 0 && !/^(import|export)$/.test(tokens.word(start))) start--;
      return tokens.word(start + 1) === "type"
        ? undefined
        : { ...found, bindings: this.namesIn(start + 1, at - 2) };
    }
    const isCall = tokens.word(at - 1) === "(" && /^[),]$/.test(tokens.word(at + 1));
    if (!isCall || !/^(require|import)$/.test(tokens.word(at - 2)) || !tokens.isVariable(at - 2))
      return undefined;
    const equals = tokens.word(at - 3) === "await" ? at - 4 : at - 3;
    if (tokens.word(equals) === "=")
      found.bindings = this.namesIn(tokens.all[equals - 1].partner, equals - 1);
    for (let open = at; open >= 0; open = tokens.all[open].within)
      found.isOptional ||= tokens.word(open - 1) === "try";
    return found;
  }

  private namesIn(first: number, last: number): number[] {
    const { tokens } = this;
    const names: number[] = [];
    for (let at = first; at <= last; at++) {
      const isRenamed = tokens.word(at + 1) === "as" || (at < last && tokens.word(at + 1) === ":");
      if (tokens.isName(at) && !isRenamed && !/^(as|type)$/.test(tokens.word(at))) names.push(at);
    }
    return names;
  }
}
