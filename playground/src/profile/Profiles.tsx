import type { JSX } from "preact";
import { useState } from "preact/hooks";

import type { Counts, Profile } from "../engine/profile";
import { Problems } from "../findings/Problems";
import type { Result } from "../state/runs";
import { Choice } from "../ui/fields";
import { Tabs } from "../ui/Tabs";
import { counted, grouped, percent } from "../ui/words";
import { Accesses } from "./Accesses";
import { HeatMap } from "./HeatMap";
import { Lanes } from "./Lanes";

const VIEWS = { "Heat map": HeatMap, Divergence: Lanes, Accesses } as const;
type View = keyof typeof VIEWS;

/** Each headline figure: the profiler's name for it, a label, how it is written, and what it means. */
const FIGURES: readonly [string, string, (value: number) => string, string][] = [
  ["instructions", "Instructions", grouped, "Instructions, times the work-items that ran them"],
  ["active-share", "Lanes active", percent, "The share of lanes that had work, in the warps that ran"],
  ["global-accesses", "Global accesses", grouped, "Reads, writes and atomic operations in global memory"],
  ["used-share", "Fetched bytes used", percent, "A GPU fetches global memory in blocks of 128 bytes"],
  ["bank-conflicts", "Bank conflicts", grouped, "Extra passes that warps need through the 32 banks of local memory"],
  [
    "operations-per-byte",
    "Operations per byte",
    (value) => value.toFixed(2),
    "Arithmetic for each byte of global memory",
  ],
];

function Figures({ totals }: { totals: Counts }): JSX.Element {
  return (
    <dl class="figures">
      {FIGURES.map(([name, label, show, meaning]) => {
        const value = totals[name];
        return (
          <div key={name} title={meaning}>
            <dt>{label}</dt>
            <dd>{typeof value === "number" ? show(value) : "–"}</dd>
          </div>
        );
      })}
    </dl>
  );
}

function summary({ launches, work_items: items, group_size: size }: Profile): string {
  const axes = size.slice(0, Math.max(1, size.findLastIndex((extent) => extent > 1) + 1));
  return `${launches > 1 ? `${launches} launches, ` : ""}${counted(items, "work-item")} in groups of ${axes.join(" × ")}`;
}

export function Profiles({ result }: { result: Result }): JSX.Element {
  const { profiles } = result.ending;
  const [name, setName] = useState("");
  const [view, setView] = useState<View>("Heat map");
  const profile = profiles.find((it) => it.name === name) ?? profiles.at(-1);
  const Shown = VIEWS[view];
  return (
    <>
      <Problems result={result} />
      {profile && (
        <article class="card profile" aria-label="Counts">
          <header>
            {profiles.length > 1 ? (
              <Choice label="Kernel" value={profile.name} options={profiles.map((it) => it.name)} onChoose={setName} />
            ) : (
              <h3>
                <code>{profile.name}</code>
              </h3>
            )}
            <span class="faint">{summary(profile)}</span>
          </header>
          <Figures totals={profile.totals} />
          <Tabs
            label="View of the profile"
            look="segments"
            tabs={(Object.keys(VIEWS) as View[]).map((it) => [it, it] as const)}
            chosen={view}
            onChoose={setView}
          />
          <Shown profile={profile} files={result.project.files} />
        </article>
      )}
    </>
  );
}
