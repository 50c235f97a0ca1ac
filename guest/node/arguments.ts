// Converts the judge's values where a parameter is declared as something that JSON lacks: bigint,
// Set, Map, Date or undefined. Any other value is passed as it is.

import { Declarations, Parameter, Type, UNKNOWN } from "./declarations";
import { define } from "./wire";

const LISTS = ["Array", "ReadonlyArray", "Iterable"];
const SETS = ["Set", "ReadonlySet"];
const MAPS = ["Map", "ReadonlyMap"];
const MOST_ALIASES = 32;

type Named = Extract<Type, { kind: "name" }>;

export function convertArguments(
  values: unknown[],
  overloads: Parameter[][],
  declarations: Declarations,
): unknown[] {
  const converter = new Converter(declarations);
  return values.map((value, index) => {
    const parts = overloads.flatMap((parameters): Type[] => {
      const last = parameters.at(-1);
      if (last?.rest && index >= parameters.length - 1) {
        return last.type.kind === "name" ? last.type.parts : [];
      }
      const parameter = parameters.at(index);
      if (!parameter) return [];
      return [parameter.type, ...(parameter.optional ? [named("undefined")] : [])];
    });
    return converter.convert(value, { kind: "union", parts });
  });
}

function named(name: string): Type {
  return { kind: "name", name, parts: [] };
}

function among(options: Type[], ...names: string[]): Named | undefined {
  return options.find((type): type is Named => type.kind === "name" && names.includes(type.name));
}

class Converter {
  private readonly expanded = new Map<Type, Type[]>();

  constructor(private readonly declarations: Declarations) {}

  convert(value: unknown, type: Type = UNKNOWN): unknown {
    const options = this.options(type);
    if (value === null) {
      return among(options, "undefined") && !among(options, "null") ? undefined : null;
    }
    if (typeof value === "bigint") {
      return among(options, "number") && !among(options, "bigint") ? Number(value) : value;
    }
    if (typeof value === "number") {
      const widen =
        Number.isInteger(value) && among(options, "bigint") && !among(options, "number");
      return widen ? BigInt(value) : value;
    }
    if (typeof value === "string") {
      return among(options, "Date") && !among(options, "string") ? new Date(value) : value;
    }
    if (Array.isArray(value)) return this.fromList(value, options);
    return typeof value === "object" ? this.fromMap(value, options) : value;
  }

  private fromList(items: unknown[], options: Type[]): unknown {
    const list = among(options, ...LISTS);
    if (list) return items.map((item) => this.convert(item, list.parts[0]));
    for (const type of options) {
      if (type.kind === "tuple") return items.map((item, at) => this.convert(item, type.parts[at]));
    }
    const set = among(options, ...SETS);
    return set ? new Set(items.map((item) => this.convert(item, set.parts[0]))) : items;
  }

  private fromMap(entries: object, options: Type[]): unknown {
    const shape = options.find((type) => type.kind === "object");
    const record = among(options, "Record");
    const map = among(options, ...MAPS);
    if (map && !shape && !record) {
      const converted = new Map<unknown, unknown>();
      for (const [key, item] of Object.entries(entries)) {
        converted.set(this.key(key, map.parts[0]), this.convert(item, map.parts[1]));
      }
      return converted;
    }
    for (const [key, item] of Object.entries(entries)) {
      const type =
        shape?.kind === "object" ? (shape.fields.get(key) ?? shape.others) : record?.parts[1];
      define(entries, key, this.convert(item, type));
    }
    return entries;
  }

  /** JSON has only strings for keys, so one is read as whatever the map declares. */
  private key(key: string, type: Type = UNKNOWN): unknown {
    const options = this.options(type);
    if (among(options, "string")) return key;
    if (among(options, "bigint") && /^-?\d+$/.test(key)) return BigInt(key);
    return among(options, "number") ? Number(key) : key;
  }

  /** The alternatives of a type, with aliases followed. */
  private options(type: Type, depth = 0): Type[] {
    let options = this.expanded.get(type);
    if (options) return options;
    let inner: Type[] = [];
    if (type.kind === "union" || (type.kind === "name" && type.name === "Readonly")) {
      inner = type.parts;
    } else if (type.kind === "name") {
      const meaning = this.declarations.lookUp(type.name);
      if (meaning) inner = [meaning];
    }
    const follow = inner.length > 0 && depth < MOST_ALIASES;
    options = follow ? inner.flatMap((part) => this.options(part, depth + 1)) : [type];
    this.expanded.set(type, options);
    return options;
  }
}
