/** Fetches and compiles the WebAssembly module, once for all workers. */

import address from "../../wasm/built/spirloom.bin?url";

let loading: Promise<WebAssembly.Module> | undefined;

/** The file is gzip under a plain name, so that it is small from a host that compresses nothing. */
async function load(): Promise<WebAssembly.Module> {
  const response = await fetch(address);
  if (!response.ok || !response.body) throw new Error(`the server answered ${response.status}`);
  const bytes = response.body.pipeThrough(new DecompressionStream("gzip"));
  return WebAssembly.compile(await new Response(bytes).arrayBuffer());
}

export function compiledModule(): Promise<WebAssembly.Module> {
  loading ??= load().catch((error: unknown) => {
    loading = undefined;
    throw new Error(`Spirloom's engine could not be loaded (${String(error)}). Check the connection, and try again.`);
  });
  return loading;
}
