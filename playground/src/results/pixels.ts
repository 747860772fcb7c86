/** Makes pixels of a buffer's numbers. */

import type { Buffer } from "../engine/task";
import { range } from "../ui/words";
import { extent, Numbers } from "./numbers";

/** The longest side that is drawn. A larger picture is sampled. */
const MAX_SIDE = 2048;

/** From dark to light, so that it reads without its hues. */
const HUES = [
  [24, 22, 66],
  [56, 82, 170],
  [36, 150, 160],
  [130, 205, 110],
  [252, 236, 120],
] as const;

type Colours = readonly (readonly number[])[];

/** A photograph is in shades of grey, and anything else in hues, which show more. */
export const coloursFor = (isPhoto: boolean): Colours =>
  isPhoto
    ? [
        [0, 0, 0],
        [255, 255, 255],
      ]
    : HUES;

/** For a value that is not finite. */
const ODD = [255, 0, 200, 255];

export interface Frame {
  width: number;
  height: number;
  channels: number;
}

/** How a buffer is a picture, if it is one. Its channels are its components, or else a short last axis. */
export function frameOf({ shape, fields, type }: Buffer): Frame | undefined {
  const [height = 0, width = 0, last = 1] = shape;
  const channels = last * fields.length;
  const fits = shape.length === 2 || (shape.length === 3 && fields.length === 1);
  return fits && channels <= 4 && type !== "struct" && width * height > 0 ? { width, height, channels } : undefined;
}

export interface Painting {
  image: ImageData;
  /** The values at the ends of the scale, unless the numbers are colours as they stand. */
  scale: { least: number; most: number } | undefined;
  /** What the reader should know of how it is drawn. */
  remark: string;
}

function shade(colours: Colours, share: number, channel: number): number {
  const position = Math.min(share, 0.9999) * (colours.length - 1);
  const [low = 0, high = 0] = [0, 1].map((step) => colours[Math.floor(position) + step]?.[channel]);
  return low + (high - low) * (position % 1);
}

export function paint(buffer: Buffer, { width, height, channels }: Frame, isPhoto: boolean): Painting {
  const colours = coloursFor(isPhoto);
  const palette = range(256).map((step) => range(3).map((channel) => shade(colours, step / 255, channel)));
  const numbers = new Numbers(buffer);
  const stride = Math.ceil(Math.max(width, height) / MAX_SIDE);
  const image = new ImageData(Math.ceil(width / stride), Math.ceil(height / stride));
  const sample = (pixel: number, channel: number): number => {
    const element = (Math.floor(pixel / image.width) * width + (pixel % image.width)) * stride;
    return numbers.width === 1 ? numbers.at(element * channels + channel, 0) : numbers.at(element, channel);
  };
  const type = buffer.fields[0]?.[1] ?? "";
  const pixels = image.width * image.height;
  const isScaled = channels === 1 && type !== "uchar";
  const white = /half|float|double/.test(type) ? 1 : type === "ushort" ? 65535 : 255;
  const found = isScaled ? extent(pixels, (pixel) => sample(pixel, 0)) : undefined;
  // Stretched to its own ends, a photograph that was made darker would look the same.
  const scale = found && isPhoto ? { least: Math.min(found.least, 0), most: Math.max(found.most, white) } : found;
  // With two channels, they are red and green: a pair is more often a vector than a grey and its opacity.
  const sources =
    [
      [0, 0, 0],
      [0, 1],
      [0, 1, 2],
      [0, 1, 2, 3],
    ][channels - 1] ?? [];

  const { data } = image;
  let hasOdd = false;
  for (let pixel = 0; pixel < pixels; pixel++) {
    data[4 * pixel + 3] = 255;
    if (!scale) {
      for (let to = 0; to < sources.length; to++)
        data[4 * pixel + to] = (255 * sample(pixel, sources[to] ?? 0)) / white;
      continue;
    }
    const value = sample(pixel, 0);
    const share = scale.most > scale.least ? (value / 2 - scale.least / 2) / (scale.most / 2 - scale.least / 2) : 0;
    hasOdd ||= !Number.isFinite(value);
    data.set(Number.isFinite(value) ? (palette[Math.round(255 * share)] ?? ODD) : ODD, 4 * pixel);
  }
  const isClear = sources.length === 4 && data.every((sample, at) => at % 4 < 3 || sample === 0);
  for (let at = 3; isClear && at < data.length; at += 4) data[at] = 255;
  return { image, scale, remark: hasOdd ? "Magenta is not finite" : isClear ? "Alpha is all 0, and is left out" : "" };
}
