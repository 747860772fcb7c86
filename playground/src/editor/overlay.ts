/** What the tab that is shown has to draw over the file that is shown. */

import { computed } from "@preact/signals";

import type { Stop } from "../engine/debugger";
import type { Profile } from "../engine/profile";
import type { Problem } from "../engine/protocol";
import { SIDES } from "../findings/Sharing";
import { session } from "../state/debugging";
import { shownDocument } from "../state/documents";
import { chosenProblem, problemsOf, results, shownTab } from "../state/runs";
import { verdict } from "../state/verdict";
import { project } from "../state/workspace";
import { counted } from "../ui/words";
import type { Project } from "../work/project";
import type { Annotation } from "./annotations";

const compact = new Intl.NumberFormat("en", { notation: "compact" });

function ofProblems(problems: readonly Problem[], file: string): Annotation[] {
  // The compiler's errors are marked as they are typed.
  const found = problems.filter((problem) => problem.work_items?.length);
  const chosen = found.find((problem) => problem === chosenProblem.value) ?? found[0];
  const marks = chosen?.marks.flatMap((mark, index): Annotation | [] => {
    const { kind, tag } = SIDES[index] ?? SIDES[1];
    const isParty = index < (chosen.work_items?.length ?? 0);
    const { line, column, label } = mark;
    return mark.file === file
      ? { line, column, kind, note: label || chosen.message, tag: isParty ? tag : undefined }
      : [];
  });
  const others = found.filter((problem) => problem !== chosen).flatMap((problem) => problem.marks.slice(0, 1));
  const unmarked = others.filter((mark) => mark.file === file && !marks?.some(({ line }) => line === mark.line));
  return [...(marks ?? []), ...unmarked.map(({ line, column }) => ({ line, column, kind: "other" }))];
}

function ofProfiles(profiles: readonly Profile[], file: string): Annotation[] {
  const counts = new Map<number, number>();
  for (const { line, counts: own } of profiles.flatMap(({ lines }) => lines).filter((it) => it.file === file)) {
    counts.set(line, (counts.get(line) ?? 0) + (own.instructions ?? 0));
  }
  const most = [...counts.values()].reduce((a, b) => Math.max(a, b), 1);
  return [...counts].map(([line, count]) => ({ line, kind: "heat", heat: count / most, count: compact.format(count) }));
}

function ofStop({ items, calls, level, fault }: Stop, file: string): Annotation[] {
  const now = calls[level]?.place;
  const here = items.filter(({ place }) => place?.file === file);
  const lines = new Set([...here.map(({ place }) => place?.line ?? 0), now?.file === file ? now.line : 0]);
  return [...lines].map((line) => {
    const at = here.filter(({ place }) => place?.line === line);
    const running = at.filter((item) => item.is_active).length;
    const parts = [
      running > 0 && `▶ ${counted(running, "work-item")}`,
      running < at.length && `${at.length - running} waiting`,
    ];
    const isNow = now?.file === file && now.line === line;
    return {
      line,
      kind: isNow ? (fault ? "other" : "now") : "waiting",
      note: parts.filter(Boolean).join(", "),
      isAside: true,
    };
  });
}

export const overlay = computed((): Annotation[] => {
  const file = shownDocument.value?.name ?? "";
  const isSame = (ran: Project): boolean => ran.files.get(file) === project.value.files.get(file);
  const tab = shownTab.value;
  if (tab === "debug" && session.value) {
    return isSame(session.value.project) && !session.value.isMoving ? ofStop(session.value.stop, file) : [];
  }
  const result = tab === "verdict" ? verdict.value?.last : results.value[tab];
  if (!result || !isSame(result.project)) return [];
  return tab === "profile" ? ofProfiles(result.ending.profiles, file) : ofProblems(problemsOf(result.ending), file);
});
