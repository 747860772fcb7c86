import type { JSX } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";

import { recall, remember } from "../work/storage";

interface Props {
  /** The property of its parent's style that it sets, to the share of the parent that lies before it. */
  name: string;
  label: string;
  direction: "vertical" | "horizontal";
  initial: number;
}

/** A border between two panes, which the pointer or the arrow keys move. */
export function Splitter({ name, label, direction, initial }: Props): JSX.Element {
  const element = useRef<HTMLDivElement>(null);
  const [share, setShare] = useState(() => Number(recall(name) ?? initial) || initial);
  useLayoutEffect(() => {
    element.current?.parentElement?.style.setProperty(`--${name}`, `${share}%`);
  }, [name, share]);

  const moveTo = (wanted: number): void => {
    const next = Math.min(85, Math.max(15, wanted));
    setShare(next);
    remember(name, next);
  };
  const drag = (event: PointerEvent): void => {
    const box = element.current?.parentElement?.getBoundingClientRect();
    if (!box || !element.current?.hasPointerCapture(event.pointerId)) return;
    moveTo(100 * (direction === "vertical" ? (event.x - box.x) / box.width : (event.y - box.y) / box.height));
  };
  return (
    <div
      ref={element}
      class={`splitter ${direction}`}
      role="separator"
      tabIndex={0}
      aria-label={label}
      aria-orientation={direction}
      aria-valuenow={Math.round(share)}
      onPointerDown={(event) => {
        event.preventDefault();
        event.currentTarget.setPointerCapture(event.pointerId);
      }}
      onPointerMove={drag}
      onKeyDown={({ key }) => {
        const step = { ArrowLeft: -2, ArrowUp: -2, ArrowRight: 2, ArrowDown: 2 }[key];
        if (step) moveTo(share + step);
      }}
    />
  );
}
