/** The breakpoints of the project that is open. They last from one debugging session to the next. */

import { effect, signal } from "@preact/signals";

import type { Breakpoint } from "../engine/debugger";
import { origin } from "./workspace";

export const breakpoints = signal<readonly Breakpoint[]>([]);

export function breakpointsIn(file: string): number[] {
  return breakpoints.value.filter((point) => point.file === file).map(({ line }) => line);
}

export function toggleBreakpoint(file: string, line: number): void {
  const others = breakpoints.value.filter((point) => point.file !== file || point.line !== line);
  breakpoints.value = others.length < breakpoints.value.length ? others : [...others, { file, line, condition: "" }];
}

export function setCondition(point: Breakpoint, condition: string): void {
  breakpoints.value = breakpoints.value.map((other) => (other === point ? { ...point, condition } : other));
}

/** Follows an edit, before and after which a file's breakpoints were on these lines. */
export function moveBreakpoints(file: string, before: readonly number[], after: readonly number[]): void {
  if (before.join() === after.join()) return;
  const moved = after.map((line, index) => {
    const from = before.length === after.length ? before[index] : line;
    const condition = breakpoints.value.find((point) => point.file === file && point.line === from)?.condition ?? "";
    return { file, line, condition };
  });
  breakpoints.value = [...breakpoints.value.filter((point) => point.file !== file), ...moved];
}

effect(() => {
  if (origin.value.key) breakpoints.value = [];
});
