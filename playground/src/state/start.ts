import type { Tool } from "../engine/protocol";
import { debug } from "./debugging";
import { Activity, perform } from "./runs";

/** Runs the project under a tool, in place of whatever is running. */
export function start(tool: Tool): Promise<void> {
  return tool === "debug" ? debug() : perform(new Activity(tool), tool);
}
