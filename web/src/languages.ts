import { get } from "./api";

export type Kind = "cases" | "tests" | "io";

export interface Language {
  name: string;
  title: string;
  solution_file: string;
  extensions: string[];
  kinds: Kind[];
  starter: string;
}

let known: Language[] = [];

/** The functions below have nothing to give until this has succeeded. */
export async function loadLanguages(): Promise<void> {
  if (known.length === 0) known = (await get<{ data: Language[] }>("v1/languages")).data;
}

/** Titles by name, for a selector: of all languages, or of those that offer `kind`. */
export const languageChoices = (kind?: Kind): Record<string, string> =>
  Object.fromEntries(
    known
      .filter(({ kinds }) => !kind || kinds.includes(kind))
      .map(({ name, title }) => [name, title]),
  );

export const titleOf = (name: string) => languageChoices()[name] ?? name;

export function languageNamed(name: string): Language {
  const found = known.find((language) => language.name === name);
  if (!found) throw new Error(`This server does not judge ${name}.`);
  return found;
}

export function languageOfFile(path: string): Language {
  const found = known.find(({ extensions }) =>
    extensions.some((extension) => path.toLowerCase().endsWith(extension)),
  );
  if (!found) throw new Error(`The language of ${path} is not one that proctor judges.`);
  return found;
}
