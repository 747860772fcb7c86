/** The files that the editor can show, and the place in them that it has been asked to. */

import { batch, computed, effect, signal } from "@preact/signals";

import type { Document } from "../editor/setup";
import type { Place } from "../engine/protocol";
import { tables, text } from "../job/toml";
import { textOf, texts } from "../work/project";
import { analysis } from "./analysis";
import { chosenFile, job, moduleName, origin, project } from "./workspace";

/** The module or its sources, then the headers, and the job last. A puzzle's job holds its answers, and is left out. */
export const documents = computed<readonly Document[]>(() => {
  const { files, job: jobName } = project.value;
  const embedded = (analysis.value?.sources ?? []).map((source) => ({ ...source, isReadOnly: true }));
  const isShown = (name: string): boolean => {
    if (embedded.some((source) => source.name === name)) return false;
    return /\.toml$/i.test(name) ? name === jobName && !origin.value.puzzle : true;
  };
  const rank = (name: string): number => (name === moduleName.value ? 0 : name === jobName ? 2 : 1);
  const own = texts(files).flatMap(([name, held]) => (isShown(name) ? { name, text: held, isReadOnly: false } : []));
  return [...embedded, ...own.sort((a, b) => rank(a.name) - rank(b.name))];
});

export const shownDocument = computed(() => {
  return documents.value.find(({ name }) => name === chosenFile.value) ?? documents.value[0];
});

export const revealed = signal<{ place: Place; how: "top" | "scroll" | "focus" } | undefined>(undefined);

export function reveal(place: Place | null | undefined, takesFocus = false): void {
  if (!place?.line || !documents.peek().some(({ name }) => name === place.file)) return;
  batch(() => {
    chosenFile.value = place.file;
    revealed.value = { place, how: takesFocus ? "focus" : "scroll" };
  });
}

/** Shows the kernel of the job's last launch from its start. */
export function revealKernel(): void {
  const name = text(tables(job.value?.launch).at(-1)?.kernel);
  const lines = textOf(project.value, moduleName.value).split("\n");
  const line = lines.findIndex((it) => it.includes(`kernel void ${name}(`)) + 1;
  if (line > 0) revealed.value = { place: { file: moduleName.value, line, column: 0 }, how: "top" };
}

effect(() => {
  if (origin.value.key) revealed.value = undefined;
});
