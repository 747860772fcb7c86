import type { JSX } from "preact";

import type { Access } from "../engine/profile";
import { reveal } from "../state/documents";
import { ToneIcon } from "../ui/messages";
import { capitalised, counted, percent } from "../ui/words";
import type { ViewProps } from "./HeatMap";
import { Warp } from "./Warp";

const MOST = 60;

function pattern({ pattern: name, mixed, strides }: Access): string {
  const stride = strides ? ` by ${[...new Set(strides)].join(" to ")} bytes` : "";
  return `${mixed ? "mostly " : ""}${name}${stride}`;
}

/** What it costs, and whether that is worth a second look. */
function cost({ space, counts, blocks_per_warp: blocks, pattern: name }: Access): [string, boolean] {
  const conflicts = counts["bank-conflicts"] ?? 0;
  if (space === "local") return [conflicts ? counted(conflicts, "bank conflict") : "No bank conflicts", conflicts > 0];
  const used = counts["used-share"];
  const text = `${(blocks ?? 0).toFixed(1)} blocks for each warp${used ? `, and ${percent(used)} of their bytes used` : ""}`;
  return [text, name === "strided" || name === "scattered"];
}

export function Accesses({ profile: { accesses } }: ViewProps): JSX.Element {
  return (
    <>
      {accesses.length === 0 && <p class="faint">The kernel touches no global or local memory.</p>}
      {accesses.slice(0, MOST).map((access, index) => {
        const [text, isCostly] = cost(access);
        return (
          <section key={index} class="access">
            <h4>
              <button type="button" title="Show it in the editor" onClick={() => reveal(access, true)}>
                {capitalised(access.direction)} <code>{access.variable}</code>
                <span class="faint">{` · ${access.space} · line ${access.line}`}</span>
              </button>
              <span class={`chip ${isCostly ? "warning" : "good"}`}>
                <ToneIcon tone={isCostly ? "warning" : "good"} />
                {pattern(access)}
              </span>
            </h4>
            <p>{text}</p>
            <Warp access={access} />
          </section>
        );
      })}
      {accesses.length > MOST && <p class="faint">And {counted(accesses.length - MOST, "other")}.</p>}
    </>
  );
}
