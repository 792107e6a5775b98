// Redraws assets/icons from assets/icon.svg. They are committed because electron-builder downloads its own converter.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { execaSync } from "execa";

const ASSETS = join(import.meta.dirname, "../assets");

const LINUX_SIZES = [16, 32, 48, 64, 128, 256, 512];
const WINDOWS_SIZES = [16, 24, 32, 48, 64, 256];
const MAC_SIZES = { ic11: 32, ic12: 64, ic07: 128, ic08: 256, ic09: 512, ic10: 1024 };

const png = (size: number): Uint8Array =>
  execaSync("rsvg-convert", [`--width=${size}`, join(ASSETS, "icon.svg")], {
    encoding: "buffer",
    stripFinalNewline: false,
  }).stdout;

function ico(): Buffer {
  const images = WINDOWS_SIZES.map((size) => ({ size, bytes: png(size) }));
  const header = Buffer.from([0, 0, 1, 0, images.length, 0]);
  let offset = header.length + 16 * images.length;
  const entries = images.map(({ size, bytes }) => {
    const entry = Buffer.alloc(16);
    // A side of 256 is written as 0.
    entry.set([size % 256, size % 256, 0, 0, 1, 0, 32, 0]);
    entry.writeUInt32LE(bytes.length, 8);
    entry.writeUInt32LE(offset, 12);
    offset += bytes.length;
    return entry;
  });
  return Buffer.concat([header, ...entries, ...images.map(({ bytes }) => bytes)]);
}

function icnsBlock(type: string, body: Uint8Array): Buffer {
  const header = Buffer.alloc(8, type);
  header.writeUInt32BE(header.length + body.length, 4);
  return Buffer.concat([header, body]);
}

const icns = (): Buffer =>
  icnsBlock("icns", Buffer.concat(Object.entries(MAC_SIZES).map(([type, size]) => icnsBlock(type, png(size)))));

for (const size of LINUX_SIZES) writeFileSync(join(ASSETS, `icons/${size}x${size}.png`), png(size));
writeFileSync(join(ASSETS, "icons/icon.ico"), ico());
writeFileSync(join(ASSETS, "icons/icon.icns"), icns());
