// Answers the judge's calls of the solution's exported functions.

import { convertArguments } from "./arguments";
import { Declarations } from "./declarations";
import { encodeResult } from "./results";
import { Failure, Sources } from "./sources";
import { TooLarge, receive, send } from "./wire";

interface Exported {
  owner: unknown;
  callee: Function;
}

interface Solution {
  exports: unknown;
  lookUp(name: string): unknown; // A top-level name of a script, exported or not.
}

/** The start of a function that names no parameter. */
const NO_PARAMETERS = /^[^(=]*\(\s*\)/;

export async function serve(
  solution: Solution,
  sources: Sources,
  declarationText: string,
  fail: (failure: Failure) => never,
): Promise<void> {
  const declarations = new Declarations(declarationText);
  send("ready");
  for (let call = receive(); call !== undefined; call = receive()) {
    const [name, values] = call as [string, unknown[]];
    const exported = find(solution, name);
    if (!exported) {
      const message = `the solution exports no function named ${name}`;
      send("refused", { status: "runtime_error", message });
      continue;
    }
    const overloads = declarations.overloads(name, exported.callee.name);
    const converted = convertArguments(values, overloads, declarations);
    try {
      const result: unknown = Reflect.apply(exported.callee, exported.owner, converted);
      encodeResult(result instanceof Promise ? await result : result).send();
    } catch (error) {
      const failure = sources.describe(error, "runtime_error");
      if (failure.status === "memory_limit") fail(failure);
      // JavaScript lets any call through, so a stub without parameters would meet error cases.
      const taken =
        overloads.length > 0
          ? overloads.some((list) => list.length >= values.length || list.at(-1)?.rest)
          : values.length === 0 || takesArguments(exported.callee);
      if (error instanceof TooLarge) {
        send("refused", { status: "wrong_answer", message: error.message });
      } else if (!taken) {
        const message = `${name} does not take ${values.length} arguments\n${failure.message}`;
        send("refused", { ...failure, message });
      } else {
        send("raised", failure);
      }
    }
  }
}

function takesArguments(callee: Function): boolean {
  const text = Function.prototype.toString.call(callee);
  return !NO_PARAMETERS.test(text) || /\barguments\b|\[native code\]/.test(text);
}

/** A name that is no identifier has underscores for its odd characters, or one at its end. */
function find({ exports: solution, lookUp }: Solution, name: string): Exported | undefined {
  const fallback = own(solution, "default");
  for (const spelling of [
    name,
    name.replace(/[^\p{ID_Continue}$]/gu, "_"),
    `${name}_`,
    `_${name}`,
  ]) {
    for (const owner of [solution, fallback]) {
      const callee = own(owner, spelling);
      if (typeof callee === "function") return { owner, callee };
    }
  }
  const callee =
    [fallback, solution].find((item) => typeof item === "function" && item.name === name) ??
    lookUp(name);
  return typeof callee === "function" ? { owner: undefined, callee } : undefined;
}

function own(owner: unknown, key: string): unknown {
  const holder = Object(owner) as Record<string, unknown>;
  return Object.hasOwn(holder, key) ? holder[key] : undefined;
}
