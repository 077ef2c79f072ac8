// Just enough of PDF to read what EZMap writes.

import { inflateSync } from "node:zlib";

const utf16 = (hex) => Buffer.from(hex, "hex").swap16().toString("utf16le");

/** Its number of pages, and its lines of text joined by spaces. */
export function readPdf(bytes) {
  const file = bytes.toString("latin1");
  const words = [];
  for (const [, head, body] of file.matchAll(/ obj\s*<<(.*?)(?:>>\s*stream\r?\n(.*?))?endobj/gs)) {
    if (!body || !head.includes("FlateDecode") || /\/Image|\/Length1/.test(head)) continue;
    const content = inflateSync(Buffer.from(body, "latin1")).toString("latin1");
    const shown = /ActualText <FEFF(\w+)>.*?EMC|<([\dA-F\s]+)> Tj/gs;
    for (const [, meant, set] of content.matchAll(shown)) words.push(utf16(meant ?? set).trim());
  }
  return { pages: file.match(/\/Type \/Page\b/g).length, text: words.join(" ") };
}
