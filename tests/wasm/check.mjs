// Usage: node check.mjs FILE.wasm
import assert from "node:assert";
import { readFileSync } from "node:fs";

const { instance } = await WebAssembly.instantiate(readFileSync(process.argv[2]));
for (const name of ["mutual", "by_pointer", "deep", "asynchronous"]) {
  assert.strictEqual(instance.exports[name](1_000_000), 1_000_000, name);
}
