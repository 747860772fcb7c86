/** The plain arithmetic from which expected results are worked out. */

export function list<T>(length: number, element: (index: number) => T): T[] {
  return Array.from({ length }, (_, index) => element(index));
}

export function table(width: number, height: number, cell: (x: number, y: number) => number): number[][] {
  return list(height, (y) => list(width, (x) => cell(x, y)));
}

/** The element, or 0 beyond either end. */
export function at(values: readonly number[] | undefined, index: number): number {
  return values?.[index] ?? 0;
}

export function sum(values: readonly number[]): number {
  return values.reduce((total, value) => total + value, 0);
}

/** Cut into runs of this size, of which the last may be shorter. */
export function blocks(values: readonly number[], size: number): number[][] {
  return list(Math.ceil(values.length / size), (block) => values.slice(block * size, (block + 1) * size));
}
