/** Numbers and ids as the page writes them. */

import type { Id } from "../engine/protocol";

export const grouped = (number: number): string => number.toLocaleString("en");

export const counted = (count: number, noun: string): string => `${grouped(count)} ${noun}${count === 1 ? "" : "s"}`;

export const triple = (id: Id): string => `(${id.join(", ")})`;

/** A name that it starts with, such as a file's, stays as it is. */
export const capitalised = (text: string): string =>
  /^\S*[._/]\w/.test(text) ? text : text.charAt(0).toUpperCase() + text.slice(1);

/** Only all is 100%, and only nothing is 0%. */
export function percent(share: number): string {
  return `${share > 0 && share < 1 ? Math.min(99, Math.max(1, Math.round(share * 100))) : Math.round(share * 100)}%`;
}

export function byteCount(count: number): string {
  const power = Math.min(4, Math.floor(Math.log2(Math.max(count, 1)) / 10));
  return power === 0 ? `${count} B` : `${(count / 1024 ** power).toFixed(1)} ${" KMGT".charAt(power)}iB`;
}

export function duration(milliseconds: number): string {
  if (milliseconds < 1) return "under 1 ms";
  return milliseconds < 1000 ? `${Math.round(milliseconds)} ms` : `${(milliseconds / 1000).toFixed(1)} s`;
}

export const range = (count: number, first = 0): number[] => Array.from({ length: count }, (_, i) => first + i);
