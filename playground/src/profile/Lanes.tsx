import type { JSX } from "preact";

import { GPU } from "../engine/profile";
import { sourceLine } from "../findings/ProblemCard";
import { reveal } from "../state/documents";
import { range, triple } from "../ui/words";
import type { ViewProps } from "./HeatMap";

/** One work-group over time: a row for each line that it runs, with the work-items that run it. */
export function Lanes({ profile: { timeline }, files }: ViewProps): JSX.Element {
  const { work_items: items, moments, group } = timeline;
  const warps = range(Math.ceil(items / GPU.warp) - 1, 1).map((warp) => `M${warp * GPU.warp} 0v1`);
  return (
    <>
      <p class="faint">
        Work-group {triple(group)} from top to bottom{timeline.cut_short && `, for its first ${moments.length} steps`}.
        Work-items that run a line are filled in, and a gap parts each warp of {GPU.warp} from the next.
      </p>
      <table class="heat lanes">
        <thead>
          <tr>
            <th scope="col">Line</th>
            <th scope="col" class="code">
              Source
            </th>
            <th scope="col" class="code">
              Work-items 0 to {items - 1}
            </th>
            <th scope="col">Active</th>
          </tr>
        </thead>
        <tbody>
          {moments.map(({ file, line, active, barrier }, index) => (
            <tr key={index} class={barrier ? "barrier" : ""} onClick={() => reveal({ file, line, column: 0 })}>
              <th scope="row">{line}</th>
              <td class="code">{sourceLine(files, file, line).trim()}</td>
              <td>
                <svg viewBox={`0 0 ${items} 1`} preserveAspectRatio="none" aria-hidden="true">
                  <path class="runs" d={active.map(([start, end]) => `M${start} 0H${end}v1H${start}z`).join("")} />
                  <path class="warps" d={warps.join("")} />
                </svg>
              </td>
              <td>{active.reduce((sum, [start, end]) => sum + end - start, 0)}</td>
            </tr>
          ))}
        </tbody>
      </table>
    </>
  );
}
