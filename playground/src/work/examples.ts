/** The kernels that come with the page. */

import dotSource from "../../../examples/dot.cl?raw";
import dotJob from "../../../examples/dot.toml?raw";
import mandelbrotSource from "../../../examples/mandelbrot.cl?raw";
import mandelbrotJob from "../../../examples/mandelbrot.toml?raw";
import edgesSource from "../../examples/edges.cl?raw";
import edgesJob from "../../examples/edges.toml?raw";
import rings from "../../examples/rings.png?url&no-inline";
import smoothSource from "../../examples/smooth.cl?raw";
import smoothJob from "../../examples/smooth.toml?raw";
import type { Contents, Project } from "./project";
import { bareProject } from "./uploads";

export interface Example {
  id: string;
  title: string;
  summary: string;
  source: string;
  job: string;
  /** The name and the address of each data file. */
  data?: [string, string][];
}

export const examples: readonly Example[] = [
  {
    id: "mandelbrot",
    title: "Mandelbrot set",
    summary: "One work-item for each pixel. Move the centre and shrink the span to look closer.",
    source: mandelbrotSource,
    job: mandelbrotJob,
  },
  {
    id: "edges",
    title: "Edges in a picture",
    summary: "A Sobel filter that reads an image through a sampler. Load a picture of your own.",
    source: edgesSource,
    job: edgesJob,
    data: [["rings.png", rings]],
  },
  {
    id: "smooth",
    title: "Moving average",
    summary: "Smooths a noisy signal, and plots it. Load a column of numbers from a CSV file.",
    source: smoothSource,
    job: smoothJob,
  },
  {
    id: "dot",
    title: "Dot product",
    summary: "Three launches that share their buffers, with a sum in local memory to step through.",
    source: dotSource,
    job: dotJob,
  },
];

export async function exampleProject({ id, title, source, job, data = [] }: Example): Promise<Project> {
  const files = new Map<string, Contents>().set(`${id}.cl`, source).set(`${id}.toml`, job);
  for (const [name, address] of data) files.set(name, new Uint8Array(await (await fetch(address)).arrayBuffer()));
  return { title, job: `${id}.toml`, files };
}

const BLANK = `// The form below follows the kernel's parameters.
kernel void square(global const float *in, global float *out) {
    int i = get_global_id(0);
    out[i] = in[i] * in[i];
}
`;

export function blankProject(): Project {
  return bareProject("New kernel", "kernel.cl", new Map([["kernel.cl", BLANK]]));
}
