/** Turns the pictures that a browser can read into the PNG files that a job can. */

import type { Bytes } from "../engine/protocol";

/** A canvas may not be much larger on a phone. */
const MAX_PIXELS = 1 << 24;

/** An opaque PNG of the picture, in shades of grey if that is asked for. */
export async function toPng(file: File, isGrey: boolean): Promise<Bytes> {
  const picture = await createImageBitmap(file).catch(() => {
    throw new Error(`${file.name} is not a picture that this browser can read.`);
  });
  const { width, height } = picture;
  const canvas = new OffscreenCanvas(width, height);
  const context = width * height <= MAX_PIXELS ? canvas.getContext("2d") : null;
  if (!context) throw new Error(`${file.name} has ${width} × ${height} pixels, which is too many to convert.`);
  context.fillStyle = "white";
  context.fillRect(0, 0, width, height);
  context.drawImage(picture, 0, 0);
  if (isGrey) {
    const image = context.getImageData(0, 0, width, height);
    const samples = image.data;
    for (let at = 0; at < samples.length; at += 4) {
      const grey = 0.299 * (samples[at] ?? 0) + 0.587 * (samples[at + 1] ?? 0) + 0.114 * (samples[at + 2] ?? 0);
      samples.fill(grey, at, at + 3);
    }
    context.putImageData(image, 0, 0);
  }
  return new Uint8Array(await (await canvas.convertToBlob({ type: "image/png" })).arrayBuffer());
}
