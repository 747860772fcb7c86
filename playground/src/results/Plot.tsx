import type { JSX } from "preact";
import { useMemo, useRef, useState } from "preact/hooks";

import type { Buffer } from "../engine/task";
import { useWidth } from "../ui/size";
import { counted, grouped, range } from "../ui/words";
import { brief, extent, Numbers } from "./numbers";

const HEIGHT = 200;
const MARGIN = { top: 10, right: 18, bottom: 22, left: 62 };
const MOST_SERIES = 4;
const MOST_BARS = 64;

/** Of more elements than this only some are read, so that drawing never holds up the page. */
const MOST_READ = 1 << 22;

/** Round values between two others. */
function ticks(least: number, most: number, count: number, finest = 0): number[] {
  const rough = most / count - least / count;
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = Math.max(finest, power * ([1, 2, 5].find((factor) => factor * power >= rough) ?? 10));
  const first = Math.ceil(least / step);
  return range(count + 1, first).flatMap((index) => (index * step <= most ? index * step : []));
}

/** For each column of pixels and each series, the first element there with the least and the most of its values. */
function summarise(numbers: Numbers, columns: number) {
  const count = Math.min(numbers.length, columns);
  const stride = Math.ceil(numbers.length / MOST_READ);
  const series = range(Math.min(numbers.width, MOST_SERIES)).map((component) =>
    range(count).map((column) => {
      const [first, end] = [column, column + 1].map((at) => Math.floor((at * numbers.length) / count)) as [
        number,
        number,
      ];
      const read = Math.ceil((end - first) / stride);
      const found = extent(read, (index) => numbers.at(first + index * stride, component));
      return { first, ...found, isEmpty: found.others === read };
    }),
  );
  const points = series.flat().filter(({ isEmpty }) => !isEmpty);
  const least = extent(points.length, (index) => points[index]?.least ?? 0).least;
  const most = extent(points.length, (index) => points[index]?.most ?? 0).most;
  return { series, stride, least, most, others: series.flat().reduce((sum, { others }) => sum + others, 0) };
}

export function Plot({ buffer }: { buffer: Buffer }): JSX.Element {
  const frame = useRef<HTMLElement>(null);
  const width = useWidth(frame);
  const numbers = useMemo(() => new Numbers(buffer), [buffer]);
  const { series, stride, others, ...found } = useMemo(() => summarise(numbers, 600), [numbers]);
  const [pointed, setPointed] = useState<number | undefined>(undefined);

  const hasBars = numbers.length <= MOST_BARS && numbers.width === 1;
  const hasZero = hasBars || found.least === found.most;
  const least = hasZero ? Math.min(found.least, 0) : found.least;
  const most = hasZero ? Math.max(found.most, least === 0 && found.most === 0 ? 1 : 0) : found.most;
  const [across, down] = [width - MARGIN.left - MARGIN.right, HEIGHT - MARGIN.top - MARGIN.bottom];
  const x = (index: number): number => MARGIN.left + (across * (index + 0.5)) / numbers.length;
  // Halved, so that the distance between two doubles is one too.
  const y = (value: number): number => MARGIN.top + down * ((most / 2 - value / 2) / (most / 2 - least / 2));
  const bar = (0.8 * across) / numbers.length;
  const point = (event: PointerEvent): void => {
    const share = (event.x - (frame.current?.getBoundingClientRect().x ?? 0) - MARGIN.left) / across;
    setPointed(share >= 0 && share < 1 ? Math.floor(share * numbers.length) : undefined);
  };
  const shown = pointed !== undefined && pointed < numbers.length ? pointed : undefined;
  const summary = `From ${brief(found.least)} to ${brief(found.most)}${stride > 1 ? `, in one element of every ${stride}` : ""}`;

  return (
    <figure ref={frame} class="plot">
      <svg
        width={width}
        height={HEIGHT}
        role="img"
        aria-label={`Plot of ${buffer.name}. ${summary}`}
        onPointerMove={point}
        onPointerLeave={() => setPointed(undefined)}
      >
        {ticks(least, most, 5).map((value, index) => (
          <g key={index}>
            <line class="rule" x1={MARGIN.left} x2={MARGIN.left + across} y1={y(value)} y2={y(value)} />
            <text x={MARGIN.left - 8} y={y(value) + 4} text-anchor="end">
              {brief(value)}
            </text>
          </g>
        ))}
        {ticks(0, numbers.length - 1, Math.max(2, Math.floor(across / 80)), 1).map((index) => (
          <text key={index} x={x(index)} y={HEIGHT - 5} text-anchor="middle">
            {grouped(index)}
          </text>
        ))}
        {series.map((points, component) => {
          const path = points.map(({ first, isEmpty, ...at }, index) => {
            if (isEmpty) return "";
            if (hasBars) return `M${x(first) - bar / 2} ${y(0)}V${y(at.most)}h${bar}V${y(0)}z`;
            return `${points[index - 1]?.isEmpty === false ? "L" : "M"}${x(first)} ${y(at.least)}V${y(at.most)}`;
          });
          return <path key={component} class={hasBars ? "bars" : `series series-${component}`} d={path.join("")} />;
        })}
        {shown !== undefined && (
          <line class="cursor" x1={x(shown)} x2={x(shown)} y1={MARGIN.top} y2={MARGIN.top + down} />
        )}
      </svg>
      <figcaption>
        <span>
          {shown === undefined ? summary : <code>{`${buffer.name}[${shown}] = ${numbers.element(shown)}`}</code>}
          {others > 0 && `, with ${counted(others, "value")} left out as not finite`}
        </span>
        {numbers.width > 1 &&
          series.map((_, component) => (
            <span key={component} class="key">
              <svg width="24" height="8" aria-hidden="true">
                <path class={`series series-${component}`} d="M0 4h24" />
              </svg>
              {numbers.componentName(component)}
            </span>
          ))}
      </figcaption>
    </figure>
  );
}
