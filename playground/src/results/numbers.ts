/** Reads the numbers in a buffer, where they lie. */

import type { Buffer } from "../engine/task";
import { showNonFinite } from "../job/numbers";

type Reader = (view: DataView, at: number) => number | bigint;

function half(bits: number): number {
  const [sign, exponent, fraction] = [bits & 0x8000 ? -1 : 1, (bits >> 10) & 31, (bits & 1023) / 1024];
  if (exponent === 31) return fraction ? NaN : sign * Infinity;
  return sign * (exponent ? (1 + fraction) * 2 ** (exponent - 15) : fraction * 2 ** -14);
}

const byte: Reader = (view, at) => view.getUint8(at);

const READERS: Record<string, Reader> = {
  char: (view, at) => view.getInt8(at),
  uchar: byte,
  short: (view, at) => view.getInt16(at, true),
  ushort: (view, at) => view.getUint16(at, true),
  int: (view, at) => view.getInt32(at, true),
  uint: (view, at) => view.getUint32(at, true),
  long: (view, at) => view.getBigInt64(at, true),
  ulong: (view, at) => view.getBigUint64(at, true),
  half: (view, at) => half(view.getUint16(at, true)),
  float: (view, at) => view.getFloat32(at, true),
  double: (view, at) => view.getFloat64(at, true),
};

/** With the fewest digits that tell it from its neighbours of that type. */
function show(value: number | bigint, type: string): string {
  if (typeof value === "bigint") return String(value);
  if (!Number.isFinite(value)) return showNonFinite(value);
  if (Object.is(value, -0)) return "-0";
  if (type === "half") return String(Number(value.toPrecision(5)));
  for (let digits = 1; type === "float" && digits <= 9; digits++) {
    const short = Number(value.toPrecision(digits));
    if (Math.fround(short) === value) return String(short);
  }
  return String(value);
}

export class Numbers {
  /** How many elements there are, and how many numbers each has. */
  readonly length: number;
  readonly width: number;
  private readonly view: DataView;
  private readonly fields: { offset: number; type: string; read: Reader }[];

  constructor(private readonly buffer: Buffer) {
    this.view = new DataView(buffer.bytes.buffer);
    this.fields = buffer.fields.map(([offset, type]) => ({ offset, type, read: READERS[type] ?? byte }));
    this.length = buffer.bytes.length / buffer.size;
    this.width = this.fields.length;
  }

  at(element: number, component: number): number {
    const field = this.fields[component];
    return field ? Number(field.read(this.view, element * this.buffer.size + field.offset)) : NaN;
  }

  text(element: number, component: number): string {
    const field = this.fields[component];
    return field ? show(field.read(this.view, element * this.buffer.size + field.offset), field.type) : "";
  }

  /** A whole element, or the start of a long one. */
  element(index: number): string {
    const parts = this.fields.slice(0, 16).map((_, component) => this.text(index, component));
    return this.width === 1 ? parts.join() : `(${parts.join(", ")}${this.width > 16 ? ", …" : ""})`;
  }

  componentName(component: number): string {
    return this.width <= 4 && this.buffer.type !== "struct" ? "xyzw".charAt(component) : `s${component}`;
  }
}

/** The least and the most of some finite values, and how many are not finite. */
export function extent(
  count: number,
  value: (index: number) => number,
): { least: number; most: number; others: number } {
  let [least, most, others] = [Infinity, -Infinity, 0];
  for (let index = 0; index < count; index++) {
    const number = value(index);
    if (!Number.isFinite(number)) others++;
    else [least, most] = [Math.min(least, number), Math.max(most, number)];
  }
  return others === count ? { least: 0, most: 0, others } : { least, most, others };
}

/** A number on an axis or a legend. */
export function brief(value: number): string {
  const rounded = Number(value.toPrecision(6));
  const isPlain = rounded === 0 || (Math.abs(rounded) >= 1e-4 && Math.abs(rounded) < 1e7);
  return isPlain ? String(rounded) : Number(value.toPrecision(3)).toExponential();
}
