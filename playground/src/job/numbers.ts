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

/** Digits in threes, as in `1,024`, `1 000` and `1_000_000`. */
const GROUPED = /^[+-]?[1-9]\d{0,2}(?:[,\s_'’]\d{3})+$/;
const ungrouped = (word: string): string => (GROUPED.test(word) ? word.replace(/[^\d+-]/g, "") : word);

// What could be read in two ways stays text, so that the job is refused. `doubtOf` says why.

/** One whole number, or nothing. */
export function readInteger(typed: string): Value | undefined {
  return readNumber(ungrouped(typed.trim()));
}

/** One number, a list of them, or nothing. */
export function readNumbers(typed: string): Value | undefined {
  const hasThousands = /(?<![\d.])\d{1,3}[,\s]0\d\d(?!\d)|^\s*-?[1-9]\d?(,\d{3})+\s*$/.test(typed);
  // As in `1,5; 2,5` and `1,500 2,500`. Brackets tell what the commas of `(1,5) (2,5)` are for.
  const isMixed = /\d,\d+(?:\s*[,;]?\s|;)\s*[+-]?\d+,\d/.test(typed);
  return hasThousands || isMixed ? typed.trim() : oneOrList(typed.split(/[\s,;()[\]{}]+/));
}

/** The same where only one number belongs, so that `1,5` is no list. */
export function readNumber(typed: string): Value | undefined {
  const value = readNumbers(typed);
  return Array.isArray(value) ? typed.trim() : value;
}

/** Sizes, as in `640 x 480`, `640, 480` and `100,000`. */
export function readSizes(typed: string): Value | undefined {
  const parts = typed.split(/[;()[\]x×*]|,\s/i).flatMap((part) => part.trim() || []);
  // Among other sizes, or with a group that no size starts as, the groups can only be thousands.
  if (parts.length > 1 || /\D0\d\d|\d[_'’]\d/.test(parts.join())) {
    const words = parts.map(ungrouped);
    return words.some((word) => /[\s,]\d/.test(word))
      ? typed.trim()
      : oneOrList(words.map((it) => it.replace(/,$/, "")));
  }
  const [only = ""] = parts;
  return GROUPED.test(only) ? only : oneOrList(only.split(/[\s,]+/));
}

/** What to tell one who has typed numbers that can be read in two ways. */
export function doubtOf(value: Value | undefined, isSize: boolean): string | undefined {
  const typed = Array.isArray(value) && value.length === 1 ? value[0] : value;
  if (typeof typed !== "string" || !/\d[\s,]+\d/.test(typed)) return undefined;
  if (!isSize)
    return "A comma or a space here could mark thousands, a fraction or the next number. Write 1024.5, and lists as 1, 24.";
  if (!GROUPED.test(typed))
    return "A comma or a space here could mark thousands or the next size. Write sizes as 1024 × 768.";
  return `${typed} could be one size or several. Write ${ungrouped(typed)} or ${typed.replace(/\D/g, " × ")}.`;
}

/** `inf`, `-inf` or `nan`, as jobs and the command write them. */
export function showNonFinite(value: number): string {
  return Number.isNaN(value) ? "nan" : value > 0 ? "inf" : "-inf";
}

export function showNumbers(value: Value | undefined, separator = ", "): string {
  if (Array.isArray(value)) return value.map((item) => showNumbers(item)).join(separator);
  if (typeof value === "number" && !Number.isFinite(value)) return showNonFinite(value);
  if (typeof value === "number" && Number.isInteger(value)) return Object.is(value, -0) ? "-0.0" : value.toFixed(1);
  return value === undefined || isTable(value) ? "" : String(value);
}

export function showSizes(value: Value | undefined): string {
  return showNumbers(value, " × ");
}
