/** A picture of a problem: the memory that it is about, and the work-items that touch it. */

import { ArrowDown, ArrowUp } from "lucide-preact";
import type { JSX } from "preact";

import type { Memory, Party } from "../engine/protocol";
import { byteCount, counted, grouped, range, triple } from "../ui/words";

const VERBS: Record<string, string> = {
  read: "reads",
  write: "writes",
  "atomic-read": "reads atomically",
  "atomic-write": "writes atomically",
};

/** The elements that are drawn on each side of the one in question. */
const REACH = 3;

/** What tells the two work-items apart, here and in the editor. */
export const SIDES = [
  { tag: "A", kind: "first" },
  { tag: "B", kind: "second" },
] as const;

function Who({ party, side }: { party: Party; side: 0 | 1 }): JSX.Element {
  const { tag, kind } = SIDES[side];
  return (
    <div class={`party ${kind}`}>
      <span class={`tag ${kind}`}>{tag}</span>
      <span>
        Work-item <strong>{triple(party.global)}</strong>
      </span>
      <span class="faint">in group {triple(party.group)}</span>
    </div>
  );
}

/** It points the way that the data goes. */
function Arrow({ party, side }: { party: Party; side: 0 | 1 }): JSX.Element {
  const Icon = (party.action?.endsWith("write") ?? false) === (side === 0) ? ArrowDown : ArrowUp;
  return (
    <div class={`arrow ${SIDES[side].kind}`}>
      <Icon aria-hidden="true" />
      <span>{VERBS[party.action ?? ""] ?? "touches"}</span>
    </div>
  );
}

function Strip({ memory }: { memory: Memory }): JSX.Element {
  const unit = memory.element_size || Math.max(memory.size, 1);
  const [element, count] = [Math.floor(memory.offset / unit), Math.floor(memory.region_size / unit)];
  const digits = String(element).length;
  const reach = digits > 9 ? 0 : digits > 4 ? 1 : REACH;
  const isInside = (index: number): boolean => index >= 0 && index < count;
  const label = `Element ${grouped(element)} of ${memory.name}${isInside(element) ? "" : ", which is outside it"}`;
  return (
    <div class={`strip ${isInside(element) ? "within" : ""}`} role="img" aria-label={label}>
      <span class="more">{element - reach > 0 && "…"}</span>
      {range(2 * reach + 1, element - reach).map((index) => (
        <span key={index} class={`cell ${isInside(index) ? "" : "outside"} ${index === element ? "hit" : ""}`}>
          {index}
        </span>
      ))}
      <span class="more">{element + reach < count - 1 && "…"}</span>
    </div>
  );
}

function describe({ space, element_size: size, region_size: bytes, offset }: Memory): string {
  const extent = size ? `${counted(Math.floor(bytes / size), "element")} of ${byteCount(size)}` : byteCount(bytes);
  const outside = offset < 0 || offset >= bytes ? "; dashed cells lie outside it" : "";
  return `${space ? ` in ${space} memory` : ""}: ${extent}${outside}`;
}

export function Sharing({ parties, memory }: { parties: readonly Party[]; memory: Memory | undefined }): JSX.Element {
  const [first, second] = parties;
  return (
    <figure class="sharing">
      {first && <Who party={first} side={0} />}
      {memory && first && <Arrow party={first} side={0} />}
      {memory && <Strip memory={memory} />}
      {memory && second && <Arrow party={second} side={1} />}
      {second && <Who party={second} side={1} />}
      {memory && (
        <figcaption>
          <span>
            <code>{memory.name}</code>
            {describe(memory)}
          </span>
        </figcaption>
      )}
    </figure>
  );
}
