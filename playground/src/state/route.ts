/** Follows the address: which page is shown, and which project is open. */

import { signal } from "@preact/signals";

import { puzzles } from "../puzzles";
import { MODULE, type Puzzle } from "../puzzles/puzzle";
import { exampleProject, examples } from "../work/examples";
import { lessonProject, lessons } from "../work/lessons";
import { decodeLink } from "../work/link";
import { type Project, textOf, withFile } from "../work/project";
import * as storage from "../work/storage";
import { complain, notices } from "./notices";
import { active } from "./runs";
import { start } from "./start";
import { open, type Origin, origin } from "./workspace";

export const LISTS = ["kernels", "lessons", "puzzles"] as const;
const FIRST_VISIT = "example/mandelbrot";

/** Nothing is shown until the address has been read. */
export const page = signal<(typeof LISTS)[number] | "workspace" | undefined>(undefined);

/** The key of the last example or kernel of the user's own. */
export function lastKernel(): string {
  const key = storage.recall("last");
  return typeof key === "string" && (key.startsWith("example/") || storage.isSaved(key)) ? key : FIRST_VISIT;
}

function freshKey(): string {
  return `own/${Date.now().toString(36)}${Math.random().toString(36).slice(2, 6)}`;
}

/** Saves a new project, and goes to it. */
export async function adopt(project: Project): Promise<void> {
  const key = freshKey();
  const isSaved = await storage.save(key, project).then(
    () => true,
    () => false,
  );
  open({ key }, project);
  history.pushState(null, "", `#/${key}`);
  await follow();
  if (!isSaved) complain("This browser cannot save these files, so they last only until the page is closed.");
}

function puzzleProject(puzzle: Puzzle): Project {
  const files = new Map([[MODULE, puzzle.starter]]).set("job.toml", puzzle.job(1, 0));
  return { title: puzzle.title, job: "job.toml", files, puzzle: puzzle.id };
}

/** A project that did not come with the page. It may be somebody's answer to a puzzle, which can then be submitted. */
function brought(from: Origin, project: Project): [Origin, Project] {
  const puzzle = puzzles.find(({ id }) => id === project.puzzle);
  return [{ ...from, ...(puzzle && { puzzle }) }, project];
}

async function find(key: string): Promise<[Origin, Project]> {
  const [kind, id = ""] = key.split("/");
  if (kind === "link") return brought({ key: freshKey(), isLinked: true }, await decodeLink(id));
  const named = <T extends { id: string }>(wanted: string, list: readonly T[]): T | undefined =>
    kind === wanted ? list.find((it) => it.id === id) : undefined;
  const [example, lesson, puzzle] = [named("example", examples), named("lesson", lessons), named("puzzle", puzzles)];
  const saved = await storage.load(key);
  if (puzzle) {
    const original = puzzleProject(puzzle);
    return [{ key, original, puzzle }, saved ? withFile(original, MODULE, textOf(saved, MODULE)) : original];
  }
  const original = example ? await exampleProject(example) : lesson && lessonProject(lesson);
  if (original) return [{ key, original, ...(lesson && { lesson }) }, saved ?? original];
  if (saved) return brought({ key }, saved);
  throw new Error(
    kind === "own"
      ? "That address names a kernel which is saved in another browser. Its Share button makes a link that works anywhere."
      : "There is nothing at that address. Your own work is as you left it.",
  );
}

async function follow(): Promise<void> {
  // They were about the page that is being left.
  notices.value = [];
  const address = location.hash;
  const key = address.replace(/^#\/?/, "") || lastKernel();
  const list = LISTS.find((name) => name === key);
  if (!list && key !== origin.value.key) {
    const found = await find(key).catch((error: unknown) => {
      complain(error);
      return find(lastKernel()).catch(() => find(FIRST_VISIT));
    });
    if (location.hash !== address) return;
    const [from] = found;
    open(...found);
    if (!from.isLinked) history.replaceState(null, "", `#/${from.key}`);
    if (from.isLinked ?? from.key.startsWith("example/")) void start("run");
  }
  const { key: shown, lesson, puzzle, isLinked } = origin.value;
  if (!list && !lesson && !puzzle && !isLinked) storage.remember("last", shown);
  // A list has no button to stop it with.
  if (list) active.value?.stop();
  page.value = list ?? "workspace";
}

export function followAddress(): void {
  addEventListener("hashchange", () => void follow().catch(complain));
  follow().catch(complain);
}
