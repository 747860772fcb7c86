import type { JSX } from "preact";

import type { Profile } from "../engine/profile";
import { sourceLine } from "../findings/ProblemCard";
import { reveal } from "../state/documents";
import { byteCount, grouped, percent } from "../ui/words";
import type { Files } from "../work/project";

export interface ViewProps {
  profile: Profile;
  files: Files;
}

/** Of more lines than this, only the hottest are listed. */
const MOST = 300;

export function HeatMap({ profile: { lines, totals }, files }: ViewProps): JSX.Element {
  const heats = lines.map(({ counts }) => counts.instructions ?? 0).sort((a, b) => b - a);
  const listed = lines
    .filter(({ line, counts }) => line > 0 && (counts.instructions ?? 0) >= (heats[MOST] ?? 0))
    .slice(0, MOST);
  const spaces = ["global", "local"].filter((space) => totals[`${space}-bytes`]);
  return (
    <table class="heat">
      <thead>
        <tr>
          <th scope="col">Line</th>
          <th scope="col" class="code">
            Source
          </th>
          <th scope="col" class="wide">
            Instructions
          </th>
          <th scope="col" title="The share of lanes that had work, in the warps that ran the line">
            Active
          </th>
          {spaces.map((space) => (
            <th key={space} scope="col" class="bytes">
              {space}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {listed.map(({ file, line, counts }) => {
          const [count, share] = [counts.instructions ?? 0, counts["active-share"] ?? 0];
          const source = sourceLine(files, file, line).trim();
          return (
            <tr
              key={`${file}:${line}`}
              style={`--heat: ${count / (heats[0] || 1)}`}
              onClick={() => reveal({ file, line, column: 0 })}
            >
              <th scope="row">{line}</th>
              <td class="code" title={source}>
                {source}
              </td>
              <td>{grouped(count)}</td>
              <td class={share < 0.75 ? "low" : ""}>{percent(share)}</td>
              {spaces.map((space) => {
                const bytes = counts[`${space}-bytes`];
                return (
                  <td key={space} class="bytes">
                    {bytes ? byteCount(bytes) : ""}
                  </td>
                );
              })}
            </tr>
          );
        })}
      </tbody>
    </table>
  );
}
