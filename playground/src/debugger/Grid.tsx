import type { JSX } from "preact";
import { useRef } from "preact/hooks";

import { useWidth } from "../ui/size";
import { range } from "../ui/words";

export interface Cell {
  /** Nothing, for a value that is unset. */
  text: string | null;
  /** All that there is to say of it. */
  title: string;
  classes: string;
}

interface Props {
  label: string;
  cells: readonly Cell[];
  /** Without it, the cells are a list, and are wrapped to fit. */
  columns: number | null;
  chosen?: number;
  onChoose?: (index: number) => void;
}

const CHARACTER_PX = 7;
const LONGEST = 12;

/** A long fraction is rounded to fit its cell, whose title has all of it. */
function fitted(text: string): string {
  return /^-?\d+\.\d+(e-?\d+)?$/.test(text) && text.length > 7 ? Number(text).toPrecision(4) : text;
}

/** Values in rows and columns. If they can be chosen, the arrow keys choose a neighbour. */
export function Grid({ label, cells, columns: given, chosen, onChoose }: Props): JSX.Element {
  const frame = useRef<HTMLDivElement>(null);
  const width = useWidth(frame);
  const texts = cells.map(({ text }) => (text === null ? "?" : fitted(text)));
  const cellWidth = 10 + CHARACTER_PX * Math.min(LONGEST, Math.max(2, ...texts.map((text) => text.length)));
  const fitting = 2 ** Math.floor(Math.log2(Math.max(1, (width - 34) / cellWidth)));
  const columns = Math.max(1, given ?? Math.min(cells.length, fitting, 16));
  const rows = Math.ceil(cells.length / columns);

  const move = (event: KeyboardEvent): void => {
    const step = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -columns, ArrowDown: columns }[event.key];
    if (!onChoose || chosen === undefined || !step) return;
    event.preventDefault();
    if (cells[chosen + step]) onChoose(chosen + step);
  };
  return (
    <div ref={frame} class="grid" tabIndex={0} role="group" aria-label={label} onKeyDown={move}>
      <table class={onChoose ? "choosable" : ""} style={{ minWidth: `${30 + columns * cellWidth}px` }}>
        <thead>
          <tr>
            <td />
            {range(columns).map((column) => (
              <th key={column} scope="col">
                {given || rows === 1 ? column : `+${column}`}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {range(rows).map((row) => (
            <tr key={row}>
              <th scope="row">{rows > 1 && (given ? row : row * columns)}</th>
              {cells.slice(row * columns, (row + 1) * columns).map(({ text, title, classes }, column) => {
                const index = row * columns + column;
                return (
                  <td
                    key={column}
                    class={`${classes} ${text === null ? "unset" : ""}`}
                    title={title}
                    aria-current={index === chosen || undefined}
                    onClick={() => onChoose?.(index)}
                  >
                    {texts[index]}
                  </td>
                );
              })}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
