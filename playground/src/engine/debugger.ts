/** What the page tells the debugger, and what it says of a stop. */

import type { Id, Place, Problem } from "./protocol";

export interface Breakpoint {
  file: string;
  line: number;
  /** An expression that must be true, or nothing. */
  condition: string;
}

export type Motion = "continue" | "next" | "step" | "finish" | "back" | "reverse";

export type Command =
  | { kind: Motion | "pause" }
  | { kind: "follow"; item: Id }
  | { kind: "level"; level: number }
  | { kind: "reach"; file: string; line: number; item: Id };

/** With no command, a stopped launch stays where it is and answers again. */
export interface Orders {
  command: Command | undefined;
  breakpoints: readonly Breakpoint[];
  /** Expressions to work out for the work-item that is followed. */
  watched: readonly string[];
  /** One to work out for each work-item of the group. */
  across: string;
}

export interface Item {
  id: Id;
  /** Nothing, if it has not started. */
  place: Place | null;
  /** Whether it is about to run that. Otherwise it was last there, and waits or has returned. */
  is_active: boolean;
}

export interface Named {
  name: string;
  value: string;
}

export interface LocalMemory {
  name: string;
  /** How many elements are in a row of it, if it is an array of arrays. */
  columns: number | null;
  /** Its first elements, with null for one that is unset. */
  values: (string | null)[];
  length: number;
}

export interface Stop {
  reason: string;
  fault: Problem | null;
  /** Why some of the orders could not be obeyed. */
  refusals: string[];
  group: Id;
  items: Item[];
  /** The index of the work-item that is followed. */
  focus: number;
  /** The innermost first. */
  calls: { name: string; place: Place }[];
  level: number;
  variables: Named[];
  watched: Named[];
  /** The value for each work-item, with null for one that is unset; or why there is none. */
  across: (string | null)[] | string;
  local_memory: LocalMemory[];
}
