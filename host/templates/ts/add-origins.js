// A step of the build. It appends to a bundle where each part of it came from, so that an error can show a line of
// your own files. Decoding the source map in the guest would cost more fuel than a call has.

import { appendFileSync, readFileSync } from "node:fs";
import { SourceMap } from "node:module";
import { argv } from "node:process";

const bundle = argv[2];
const map = new SourceMap(JSON.parse(readFileSync(`${bundle}.map`, "utf8")));

/** The columns of one of the bundle's lines at which the origin changes, each with the new `file:line`. */
function originsOf(text, line) {
  const origins = [];
  for (let column = 0; column < text.length; column++) {
    const { generatedLine, originalSource, originalLine } = map.findEntry(line, column);
    if (generatedLine !== line) continue;
    // A source map names each file by a URL.
    const file = decodeURIComponent(originalSource).replace(/^\.\.\//, "");
    const place = `${file}:${originalLine + 1}`;
    if (place !== origins.at(-1)?.[1]) origins.push([column, place]);
  }
  return origins;
}

const origins = readFileSync(bundle, "utf8").split("\n").map(originsOf);
appendFileSync(bundle, `globalThis.bundleOrigins = ${JSON.stringify(origins)};\n`);
