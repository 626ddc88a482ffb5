// Usage: node check.mjs FILE.wasm
import assert from "node:assert";
import { readFileSync } from "node:fs";

const { exports } = (await WebAssembly.instantiate(readFileSync(process.argv[2]))).instance;
// The guards come first, to show that the instance goes on working.
for (const round of [1, 2]) {
  assert.strictEqual(exports.parse(1_000_000), 0, `too deep, in round ${round}`);
  assert.strictEqual(exports.parse(100), 100, `shallow, in round ${round}`);
  assert.notStrictEqual(exports.levels_until_low(), 0);
}
for (const name of ["mutual", "by_pointer", "deep", "asynchronous", "dropped"]) {
  assert.strictEqual(exports[name](1_000_000), 1_000_000, name);
}
