// Runs the WebAssembly module that the first argument names, on cases.bin and outcomes.bin in the current folder.

import fs from "node:fs";

const [cases, outcomes] = [fs.openSync("cases.bin"), fs.openSync("outcomes.bin", "w")];
const view = (start, len) => new Uint8Array(instance.exports.memory.buffer, start, len);
const host = {
    fill: (start, len) => fs.readSync(cases, view(start, len)) === len,
    send: (start, len) => fs.writeFileSync(outcomes, view(start, len)),
};
const { instance } = await WebAssembly.instantiate(fs.readFileSync(process.argv[2]), { host });
process.exitCode = instance.exports.main(0, 0);
