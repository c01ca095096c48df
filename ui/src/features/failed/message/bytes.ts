// A body as bytes, and those as hex and base64.

import type { Body } from "../../../api/generated";

export function bytesOf({ encoding, data }: Body): Uint8Array {
  if (encoding === "text") return new TextEncoder().encode(data);
  const binary = atob(data);
  const all = new Uint8Array(binary.length);
  for (let at = 0; at < all.length; at++) all[at] = binary.charCodeAt(at);
  return all;
}

export function sizeOf(body: Body): number {
  if (body.encoding === "text") return bytesOf(body).length;
  return Math.floor((body.data.length * 3) / 4) - (body.data.slice(-2).split("=").length - 1);
}

/** Text if it is UTF-8, with any byte order mark kept. */
export function bodyOf(all: Uint8Array): Body {
  try {
    return { encoding: "text", data: new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(all) };
  } catch {
    return { encoding: "base64", data: base64(all) };
  }
}

export function base64(all: Uint8Array): string {
  return btoa(rows(all, 8192, (row) => Reflect.apply(String.fromCharCode, null, row)).join(""));
}

const PAIRS = Array.from({ length: 256 }, (_, byte) => byte.toString(16).padStart(2, "0"));

function pairs(row: Uint8Array): string {
  return Array.from(row, (byte) => PAIRS[byte]).join(" ");
}

export function hex(all: Uint8Array): string {
  return rows(all, 16, pairs).join("\n");
}

/** Null unless it is pairs of hex digits, with any white space. */
export function fromHex(text: string): Uint8Array | null {
  const digits = text.replace(/\s+/g, "");
  if (digits.length % 2 === 1 || /[^0-9a-f]/i.test(digits)) return null;
  const byte = (_: unknown, at: number): number => Number.parseInt(digits.slice(2 * at, 2 * at + 2), 16);
  return Uint8Array.from({ length: digits.length / 2 }, byte);
}

/** Offsets, bytes and characters in columns. `start` is the offset of the first byte. */
export function hexDump(all: Uint8Array, width: number, start = 0): string {
  const letter = (byte: number): string => (byte >= 32 && byte < 127 ? String.fromCharCode(byte) : "·");
  const line = (row: Uint8Array, at: number): string =>
    [
      (start + at).toString(16).padStart(6, "0"),
      pairs(row).padEnd(3 * width - 1),
      Array.from(row, letter).join(""),
    ].join("  ");
  return rows(all, width, line).join("\n");
}

function rows(all: Uint8Array, width: number, write: (row: Uint8Array, at: number) => string): string[] {
  return Array.from({ length: Math.ceil(all.length / width) }, (_, row) =>
    write(all.subarray(row * width, (row + 1) * width), row * width),
  );
}
