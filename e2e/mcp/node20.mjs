// Lets the conformance suite load on Node 20. It imports fs.globSync, which only its reports on SDKs call.
import * as fs from "node:fs";
import { register } from "node:module";
import { isMainThread } from "node:worker_threads";

if (isMainThread && !("globSync" in fs)) register(import.meta.url);

const withGlob = `export * from "node:fs"; export { default } from "node:fs"; export const globSync = undefined;`;

export const resolve = (name, context, next) =>
  name === "fs" ? { url: `data:text/javascript,${withGlob}`, shortCircuit: true } : next(name, context);
