// node compile.mjs MODULE OUTPUT SOURCE FLAGS...: prints the messages, and writes the object if there is one.

import { readFileSync, writeFileSync } from "node:fs";
import { load } from "../../examples/wasm/hlslc.mjs";

const [module, output, source, ...flags] = process.argv.slice(2);
const compile = await load(readFileSync(module));
const { object, messages } = compile(readFileSync(source, "utf8"), flags);
process.stdout.write(messages);
if (object) {
    writeFileSync(output, object);
}
