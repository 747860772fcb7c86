import { ChevronLeft, ChevronRight } from "lucide-preact";
import type { JSX } from "preact";
import { useState } from "preact/hooks";

import type { Buffer } from "../engine/task";
import { Button } from "../ui/Button";
import { Field } from "../ui/fields";
import { grouped, range } from "../ui/words";
import { Numbers } from "./numbers";

/** The most rows, and the most columns, that are shown at once. */
const PAGE = 16;

/** The columns into which a list of scalars is wrapped. */
const WRAP = 8;

interface Layout {
  rows: number;
  columns: number;
  /** How many of what the user counts there are to a row. */
  step: number;
  heading: (column: number) => string;
  cell: (row: number, column: number) => string;
}

function layout(buffer: Buffer): Layout {
  const numbers = new Numbers(buffer);
  const isList = buffer.shape.length === 1;
  if (isList && numbers.width > 1) {
    const heading = (column: number): string => numbers.componentName(column);
    return { rows: numbers.length, columns: numbers.width, step: 1, heading, cell: (row, at) => numbers.text(row, at) };
  }
  const columns = Math.max(1, isList ? Math.min(WRAP, numbers.length) : (buffer.shape.at(-1) ?? 1));
  return {
    rows: Math.ceil(numbers.length / columns),
    columns,
    step: isList ? columns : 1,
    heading: (column) => (isList && numbers.length > WRAP ? `+${column}` : String(column)),
    cell: (row, column) => (row * columns + column < numbers.length ? numbers.element(row * columns + column) : ""),
  };
}

interface PagerProps {
  what: string;
  of: string;
  first: number;
  count: number;
  step: number;
  onMove: (first: number) => void;
}

function Pager({ what, of, first, count, step, onMove }: PagerProps): JSX.Element | null {
  if (count <= PAGE) return null;
  return (
    <div class="pager">
      <Button
        label={`Earlier ${what}s`}
        icon={ChevronLeft}
        shows="icon"
        look="quiet"
        isOff={first === 0}
        onClick={() => onMove(first - PAGE)}
      />
      <Field
        label={`From ${what}`}
        of={of}
        size="short"
        value={String(first * step)}
        onInput={(typed) => onMove(Math.floor((Number(typed) || 0) / step))}
      />
      {step === 1 && <span class="faint">of {grouped(count)}</span>}
      <Button
        label={`Later ${what}s`}
        icon={ChevronRight}
        shows="icon"
        look="quiet"
        isOff={first + PAGE >= count}
        onClick={() => onMove(first + PAGE)}
      />
    </div>
  );
}

export function Table({ buffer }: { buffer: Buffer }): JSX.Element {
  const { rows, columns, step, heading, cell } = layout(buffer);
  const [[wantedRow, wantedColumn], setCorner] = useState([0, 0] as [number, number]);
  const within = (first: number, count: number): number =>
    count <= PAGE ? 0 : Math.max(0, Math.min(first, count - 1));
  const [top, left] = [within(wantedRow, rows), within(wantedColumn, columns)];
  const shown = range(Math.min(PAGE, columns - left), left);
  return (
    <>
      <div class="sideways" tabIndex={0} role="group" aria-label={`Numbers of ${buffer.name}`}>
        <table class="numbers">
          <thead>
            <tr>
              <td />
              {shown.map((column) => (
                <th key={column} scope="col">
                  {heading(column)}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {range(Math.min(PAGE, rows - top), top).map((row) => (
              <tr key={row}>
                <th scope="row">{row * step}</th>
                {shown.map((column) => (
                  <td key={column}>{cell(row, column)}</td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      <div class="pagers">
        <Pager
          what={buffer.shape.length === 1 ? "element" : "row"}
          of={buffer.name}
          first={top}
          count={rows}
          step={step}
          onMove={(first) => setCorner([first, left])}
        />
        <Pager
          what="column"
          of={buffer.name}
          first={left}
          count={columns}
          step={1}
          onMove={(first) => setCorner([top, first])}
        />
      </div>
    </>
  );
}
