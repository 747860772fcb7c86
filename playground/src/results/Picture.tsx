import type { JSX } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";

import type { Buffer } from "../engine/task";
import { range } from "../ui/words";
import { brief, Numbers } from "./numbers";
import { coloursFor, type Frame, paint } from "./pixels";

interface Props {
  buffer: Buffer;
  frame: Frame;
  isPhoto: boolean;
}

export function Picture({ buffer, frame, isPhoto }: Props): JSX.Element {
  const colours = coloursFor(isPhoto);
  const gradient = `linear-gradient(to right, ${colours.map((colour) => `rgb(${colour.join()})`).join()})`;
  const canvas = useRef<HTMLCanvasElement>(null);
  const { image, scale, remark } = useMemo(() => paint(buffer, frame, isPhoto), [buffer]);
  const [pointed, setPointed] = useState<[number, number] | undefined>(undefined);
  const { width, height, channels } = frame;
  useLayoutEffect(() => canvas.current?.getContext("2d")?.putImageData(image, 0, 0), [image]);

  const point = ({ offsetX, offsetY }: PointerEvent): void => {
    const { clientWidth = 1, clientHeight = 1 } = canvas.current ?? {};
    setPointed([Math.floor((offsetX * width) / clientWidth), Math.floor((offsetY * height) / clientHeight)]);
  };
  const valueAt = ([x, y]: [number, number]): string => {
    if (x < 0 || y < 0 || x >= width || y >= height) return "";
    const [numbers, pixel] = [new Numbers(buffer), y * width + x];
    const each = channels / numbers.width;
    return `x ${x}, y ${y}: ${range(each, pixel * each)
      .map((index) => numbers.element(index))
      .join(", ")}`;
  };
  return (
    <figure class="picture">
      <canvas
        ref={canvas}
        width={image.width}
        height={image.height}
        class={width < 300 ? "coarse" : ""}
        role="img"
        aria-label={`Picture of ${buffer.name}`}
        style={{ width: `min(100%, ${(width / height) * (width < 300 ? 340 : 560)}px)` }}
        onPointerMove={point}
        onPointerLeave={() => setPointed(undefined)}
      />
      <figcaption>
        {pointed ? <code>{valueAt(pointed)}</code> : <span>{`${width} × ${height} pixels`}</span>}
        {remark && <span>{remark}</span>}
        {scale && (
          <span class="key">
            {brief(scale.least)}
            <i class="scale" style={{ background: gradient }} />
            {brief(scale.most)}
          </span>
        )}
      </figcaption>
    </figure>
  );
}
