import type { JSX } from "preact";
import { useRef } from "preact/hooks";

import { type Access, GPU } from "../engine/profile";
import { useWidth } from "../ui/size";
import { counted, range } from "../ui/words";

/** The tops of the row of work-items and of the row of memory, and the height of each. */
const [ITEMS, MEMORY, BOX] = [16, 70, 14];

/** The lower row, and the place in it to which each of the sample's offsets leads. */
interface Row {
  drawing: JSX.Element[];
  target: (offset: number) => number;
  caption: string;
}

/** The units of this many bytes that the sample touches, in order. */
function unitsTouched({ sample, size }: Access, bytes: number): number[] {
  const units = sample.offsets.flatMap((offset) => {
    const first = Math.floor(offset / bytes);
    return range(Math.min(GPU.banks, Math.floor((offset + size - 1) / bytes) - first + 1), first);
  });
  return [...new Set(units)].sort((a, b) => a - b);
}

function blocks(access: Access, width: number): Row {
  const touched = unitsTouched(access, GPU.blockBytes);
  const pitch = width / Math.max(touched.length, 1);
  const gap = Math.min(pitch / 4, 10);
  const byte = (pitch - gap) / GPU.blockBytes;
  const x = (offset: number): number => {
    const block = Math.floor(offset / GPU.blockBytes);
    return pitch * touched.indexOf(block) + gap / 2 + byte * (offset - block * GPU.blockBytes);
  };
  const drawing = [
    ...touched.map((block) => (
      <rect key={`b${block}`} class="block" x={x(block * GPU.blockBytes)} y={MEMORY} width={pitch - gap} height={BOX} />
    )),
    ...access.sample.offsets.map((offset, index) => (
      <rect
        key={index}
        class="used"
        x={x(offset)}
        y={MEMORY}
        width={Math.max(1.5, byte * Math.min(access.size, GPU.blockBytes))}
        height={BOX}
      />
    )),
  ];
  const caption = `${counted(touched.length, "block")} of ${GPU.blockBytes} bytes, with the bytes that are used filled in`;
  return { drawing, target: (offset) => x(offset) + (byte * access.size) / 2, caption };
}

function banks(access: Access, width: number): Row {
  const pitch = width / GPU.banks;
  const bankOf = (word: number): number => ((word % GPU.banks) + GPU.banks) % GPU.banks;
  const words = unitsTouched(access, GPU.bankBytes).map(bankOf);
  const drawing = range(GPU.banks).map((bank) => {
    const count = words.filter((it) => it === bank).length;
    const isConflict = count > 1 && access.sample.bank_conflicts > 0;
    return (
      <g key={bank}>
        <rect
          class={isConflict ? "conflict" : count ? "used" : "block"}
          x={bank * pitch + 0.75}
          y={MEMORY}
          width={pitch - 1.5}
          height={BOX}
        />
        {isConflict && (
          <text class="count" x={(bank + 0.5) * pitch} y={MEMORY + BOX + 11} text-anchor="middle">
            {count}
          </text>
        )}
      </g>
    );
  });
  const caption = `${GPU.banks} banks${access.sample.bank_conflicts ? ", with the number of words where several are wanted from one" : ""}`;
  return { drawing, target: (offset) => (bankOf(Math.floor(offset / GPU.bankBytes)) + 0.5) * pitch, caption };
}

/** One warp's work-items, each joined to the memory that it wants. */
export function Warp({ access }: { access: Access }): JSX.Element {
  const frame = useRef<HTMLElement>(null);
  const width = useWidth(frame);
  const { items, offsets, bank_conflicts: conflicts } = access.sample;
  const { drawing, target, caption } = (access.space === "local" ? banks : blocks)(access, width);
  const pitch = width / GPU.warp;
  const first = Math.floor((items[0] ?? 0) / GPU.warp) * GPU.warp;
  return (
    <figure ref={frame} class="warp">
      <svg
        width={width}
        height={MEMORY + BOX + (conflicts ? 13 : 1)}
        role="img"
        aria-label={`One warp wants ${caption}`}
      >
        <text x="0" y="10">
          Work-items {first} to {first + GPU.warp - 1}
        </text>
        {range(GPU.warp).map((lane) => (
          <rect
            key={lane}
            class={items.includes(first + lane) ? "used" : "block"}
            x={lane * pitch + 0.75}
            y={ITEMS}
            width={pitch - 1.5}
            height={BOX}
          />
        ))}
        {items.map((item, index) => (
          <line
            key={item}
            x1={(item - first + 0.5) * pitch}
            y1={ITEMS + BOX}
            x2={target(offsets[index] ?? 0)}
            y2={MEMORY}
          />
        ))}
        {drawing}
      </svg>
      <figcaption>{caption}</figcaption>
    </figure>
  );
}
