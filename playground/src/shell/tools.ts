/** The four things that can be done with a kernel. */

import { Bug, Flame, type LucideIcon, Play, ShieldCheck } from "lucide-preact";

import type { Tool } from "../engine/protocol";

export interface ToolInfo {
  tool: Tool;
  verb: string;
  /** The name of the tab with what came of it. */
  tab: string;
  icon: LucideIcon;
  purpose: string;
}

export const TOOLS: readonly ToolInfo[] = [
  { tool: "run", verb: "Run", tab: "Results", icon: Play, purpose: "See each buffer as a picture, a plot or a table." },
  {
    tool: "check",
    verb: "Check",
    tab: "Findings",
    icon: ShieldCheck,
    purpose: "Look for data races, stray accesses, unset values and divergent barriers.",
  },
  {
    tool: "debug",
    verb: "Debug",
    tab: "Debugger",
    icon: Bug,
    purpose: "Step a whole work-group forwards and back. Click beside a line for a breakpoint.",
  },
  {
    tool: "profile",
    verb: "Profile",
    tab: "Profile",
    icon: Flame,
    purpose: "Count what a GPU would do: the hot lines, idle lanes, and how memory is accessed.",
  },
];
