/** Numbers as they are typed in a field, and as a job holds them. */

import { isTable, type Value } from "./toml";

/** What TOML would not hold exactly stays text, for the module to read or to refuse. */
function number(word: string): Value {
  if (/^[+-]?\d{1,18}$/.test(word)) return BigInt(word);
  if (word === "true" || word === "false") return word === "true";
  const decimal = /^([+-]?(?:\d+\.\d*|\.\d+|\d+(?=e))(?:e[+-]?\d+)?)f?$/i.exec(word)?.[1];
  if (decimal === undefined) return word;
  const value = Number(decimal);
  return Number.isFinite(value) && !Object.is(value, -0) && decimal.length <= 16 ? value : decimal;
}

function oneOrList(words: string[]): Value | undefined {
  const list = words.filter(Boolean).map(number);
  return list.length > 1 ? list : list[0];
}

/** One number, a list of them, or nothing. */
export function readNumbers(typed: string): Value | undefined {
  return oneOrList(typed.split(/[\s,;()[\]{}]+/));
}

/** The same for sizes, as in `640 x 480`. A comma before three digits, as in `1,024`, marks thousands. */
export function readSizes(typed: string): Value | undefined {
  const plain = /^\s*\d{1,2}(,\d{3})+\s*$/.test(typed) ? typed.replaceAll(",", "") : typed;
  return oneOrList(plain.split(/[\s,;()[\]x×*]+/i));
}

export function showNumbers(value: Value | undefined, separator = ", "): string {
  if (Array.isArray(value)) return value.map((item) => showNumbers(item)).join(separator);
  if (typeof value === "number" && !Number.isFinite(value)) return String(value).toLowerCase().replace("inity", "");
  if (typeof value === "number" && Number.isInteger(value)) return Object.is(value, -0) ? "-0.0" : value.toFixed(1);
  return value === undefined || isTable(value) ? "" : String(value);
}

export function showSizes(value: Value | undefined): string {
  return showNumbers(value, " × ");
}
