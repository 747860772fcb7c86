/** Writes a job as text. What the user wrote stays as it is wherever it is still true, and no comment is lost. */

import { stringify } from "smol-toml";
import { type AST, parseTOML } from "toml-eslint-parser";

import { isTable, items, own, readJob, type Table, type Value } from "./toml";

type Path = readonly (string | number)[];

/** A header or a `key = value`, with the path of its value and that of the table that it is written in. */
interface Entry {
  node: AST.TOMLTable | AST.TOMLKeyValue;
  path: Path;
  section: Path;
}

type Edit = [from: number, to: number, text: string];

const pairs = (table: Table): [string, Value][] =>
  Object.entries(table).filter((pair): pair is [string, Value] => pair[1] !== undefined);

const keyOf = (path: Path): string =>
  path.flatMap((key) => (typeof key === "number" ? [] : /^[\w-]+$/.test(key) ? key : inline(key))).join(".");

function inline(value: Value): string {
  if (Array.isArray(value)) return `[${value.map(inline).join(", ")}]`;
  if (isTable(value) && !(value instanceof Date)) {
    const inner = pairs(value).map(([key, item]) => line([key], item));
    return inner.length > 0 ? `{ ${inner.join(", ")} }` : "{}";
  }
  // The writer would drop the sign of a zero, which a job may give in quotes.
  return stringify({ v: Object.is(value, -0) ? "-0.0" : value }, { numbersAsFloat: true }).slice("v = ".length, -1);
}

const line = (path: Path, value: Value): string => `${keyOf(path)} = ${inline(value)}`;

const isTableList = (value: Value): value is Table[] =>
  Array.isArray(value) && value.length > 0 && value.every(isTable);

/** A table or a list of them under headers. Each buffer has its own. */
function sections(path: Path, value: Value): string[] {
  if (isTableList(value)) return value.flatMap((item, index) => sections([...path, index], item));
  if (!isTable(value)) return [];
  const inner = pairs(value);
  if (keyOf(path) === "buffers" && inner.every(([, item]) => isTable(item))) {
    return inner.flatMap(([name, item]) => sections([...path, name], item));
  }
  const header = typeof path.at(-1) === "number" ? `[[${keyOf(path)}]]` : `[${keyOf(path)}]`;
  return [[header, ...inner.map(([key, item]) => line([key], item))].join("\n")];
}

const hasHeader = (value: Value): boolean => isTable(value) || isTableList(value);

export function writeJob(job: Table): string {
  const lines = pairs(job).flatMap(([key, value]) => (hasHeader(value) ? [] : line([key], value)));
  const rest = pairs(job).flatMap(([key, value]) => sections([key], value));
  return `${[lines.join("\n"), ...rest].filter(Boolean).join("\n\n")}\n`;
}

/** The same for two values that mean the same, whatever the order of their keys. */
function meaning(value: Value | undefined): string {
  if (Array.isArray(value)) return `[${value.map(meaning).join()}]`;
  if (typeof value === "string" || Object.is(value, -0)) return JSON.stringify(value === 0 ? "-0.0" : value);
  if (typeof value !== "object") return `${typeof value} ${String(value)}`;
  if (value instanceof Date) return inline(value);
  const inner = pairs(value).map(([key, item]) => [key, meaning(item)] as const);
  const kept = inner.filter(([key, text]) => key !== "buffers" || text !== "{}");
  return `{${kept
    .map(([key, text]) => `${keyOf([key])}=${text}`)
    .sort()
    .join()}}`;
}

function valueAt(job: Table, path: Path): Value | undefined {
  return path.reduce<Value | undefined>(
    (from, key) => (typeof key === "number" ? items(from)[key] : own(from, key)),
    job,
  );
}

function entriesOf({ body: [top] }: AST.TOMLProgram): Entry[] {
  const entry = (node: AST.TOMLKeyValue, section: Path): Entry => {
    const keys = node.key.keys.map((key) => (key.type === "TOMLBare" ? key.name : key.value));
    return { node, path: [...section, ...keys], section };
  };
  return top.body.flatMap((node) => {
    if (node.type === "TOMLKeyValue") return entry(node, []);
    const path = node.resolvedKey;
    return [{ node, path, section: path }, ...node.body.map((it) => entry(it, path))];
  });
}

/** The edits that make one text say what another job does. */
class Revision {
  private readonly edits: Edit[] = [];
  private readonly tree: AST.TOMLProgram;
  private readonly entries: Entry[];

  constructor(private readonly text: string) {
    this.tree = parseTOML(text, { tomlVersion: "1.1" });
    this.entries = entriesOf(this.tree);
  }

  /** The comments between two places, a line for each. */
  comments(from: number, to: number): string {
    const inside = this.tree.comments.filter(({ range }) => range[0] >= from && range[1] <= to);
    return inside.map(({ range }) => `${this.text.slice(...range)}\n`).join("");
  }

  revised(before: Table, job: Table): string {
    for (const entry of this.entries) this.change(entry, valueAt(before, entry.path), valueAt(job, entry.path));
    this.add([], job, this.entries);
    let [result, done] = ["", 0];
    for (const [from, to, text] of this.edits.toSorted((a, b) => a[0] - b[0] || a[1] - b[1])) {
      result += this.text.slice(done, from) + text;
      done = Math.max(done, to);
    }
    return `${(result + this.text.slice(done)).replace(/\n{3,}(?=\[)/g, "\n\n").trimEnd()}\n`;
  }

  /** Where the line after an entry starts. */
  private after({ node }: Entry): number {
    return this.text.indexOf("\n", (node.type === "TOMLTable" ? node.key : node).range[1]) + 1;
  }

  private change(entry: Entry, old: Value | undefined, value: Value | undefined): void {
    const { node } = entry;
    const [start] = node.range;
    if (value === undefined) {
      this.edits.push([start, this.after(entry), this.comments(start, this.after(entry))]);
    } else if (node.type === "TOMLKeyValue" && meaning(old) !== meaning(value)) {
      const [from, to] = node.value.range;
      this.edits.push([start, to, this.comments(from, to) + this.text.slice(start, from) + inline(value)]);
    }
  }

  /** Adds what the text lacks of a value, of which `within` are the entries. Each part goes after its siblings. */
  private add(path: Path, value: Value, within: Entry[]): void {
    const parts: [string | number, Value][] = isTable(value) ? pairs(value) : [...items(value).entries()];
    const sibling = within.findLast(({ section }) => section.length <= path.length);
    const byKey = new Map(parts.map(([key]): [string | number | undefined, Entry[]] => [key, []]));
    for (const entry of within) byKey.get(entry.path[path.length])?.push(entry);
    const blocks: string[] = [];
    for (const [key, part] of parts) {
      const inner = [...path, key];
      const present = byKey.get(key) ?? [];
      if (present.length > 0) {
        const isInline = present.some((it) => it.node.type === "TOMLKeyValue" && it.path.length === inner.length);
        if (!isInline) this.add(inner, part, present);
      } else if (hasHeader(part) && (path.length === 0 || !sibling)) {
        blocks.push(...sections(inner, part));
      } else {
        const at = sibling ? this.after(sibling) : 0;
        this.edits.push([at, at, `${line(inner.slice(sibling?.section.length), part)}\n`]);
      }
    }
    const last = within.at(-1);
    const end = last && path.length > 0 ? this.after(last) : this.text.length;
    this.edits.push([end, end, blocks.map((block) => `\n${block}\n`).join("")]);
  }
}

/** The text of a job, changed to say what `job` does. */
export function rewriteJob(text: string, job: Table): string {
  const before = readJob(text);
  if (!before) return writeJob(job);
  const revision = new Revision(`${text}\n`);
  const revised = revision.revised(before, job);
  // Tables can be laid out in ways that leave no place for a new key.
  return meaning(readJob(revised)) === meaning(job) ? revised : revision.comments(0, Infinity) + writeJob(job);
}
