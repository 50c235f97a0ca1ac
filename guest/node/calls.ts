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

export async function serve(
  solution: unknown,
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
      const taken = overloads.some((list) => list.length >= values.length || list.at(-1)?.rest);
      if (error instanceof TooLarge) {
        send("refused", { status: "wrong_answer", message: error.message });
      } else if (overloads.length > 0 && !taken) {
        const message = `${name} does not take ${values.length} arguments\n${failure.message}`;
        send("refused", { ...failure, message });
      } else {
        send("raised", failure);
      }
    }
  }
}

/** A name that is no identifier has underscores for its odd characters, or one at its end. */
function find(solution: unknown, name: string): Exported | undefined {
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
  const callee = [fallback, solution].find(
    (item) => typeof item === "function" && item.name === name,
  );
  return callee ? { owner: undefined, callee: callee as Function } : undefined;
}

function own(owner: unknown, key: string): unknown {
  const holder = Object(owner) as Record<string, unknown>;
  return Object.hasOwn(holder, key) ? holder[key] : undefined;
}
