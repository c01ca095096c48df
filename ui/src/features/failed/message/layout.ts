// Lays JSON and XML out for reading. Only white space moves: no number or string is ever parsed and printed.

import type { Body, Field } from "../../../api/generated";

export type Syntax = "json" | "xml";

/** Beyond this, a body is shown as it is. */
export const MOST_LAID_OUT = 2 << 20;

export function contentTypeOf(properties: Field[]): string {
  return properties.find(({ name }) => name === "content_type")?.value ?? "";
}

/** Senders often leave the content type out, so the first character counts too. */
export function syntaxOf({ encoding, data }: Body, contentType: string): Syntax | null {
  if (encoding !== "text") return null;
  const first = data.slice(0, 256).trimStart()[0];
  if (first === "<") return "xml";
  return first === "{" || first === "[" || /json/i.test(contentType) ? "json" : null;
}

/** Null for text that is too long, or JSON that is not well formed. */
export function layOut(text: string, syntax: Syntax | null): string | null {
  if (syntax === null || text.length > MOST_LAID_OUT) return null;
  if (syntax === "xml") return layOutXml(text);
  return jsonProblem(text) === null ? layOutJson(text) : null;
}

export function jsonProblem(text: string): string | null {
  if (text.length > MOST_LAID_OUT) return null;
  try {
    JSON.parse(text.replace(/^\ufeff/, ""));
    return null;
  } catch (error) {
    return (error as Error).message;
  }
}

function layOutJson(text: string): string {
  const parts: string[] = [];
  let depth = 0;
  let isOpening = false;
  for (let at = 0; at < text.length; at++) {
    const sign = text[at] as string;
    if (" \t\r\n".includes(sign)) continue;
    const isClosing = sign === "}" || sign === "]";
    if (isClosing) depth--;
    if (isClosing !== isOpening) parts.push(newLine(depth));
    isOpening = sign === "{" || sign === "[";
    if (isOpening) depth++;

    if (sign === '"') {
      const start = at;
      for (at++; text[at] !== '"'; at++) if (text[at] === "\\") at++;
      parts.push(text.slice(start, at + 1));
    } else parts.push(sign === "," ? `,${newLine(depth)}` : sign === ":" ? ": " : sign);
  }
  return parts.join("");
}

// Whatever is left open runs to the end, so that no text is scanned twice.
const XML_TOKEN = /<!--.*?(?:-->|$)|<!\[CDATA\[.*?(?:\]\]>|$)|<(?:[^<>"']+|"[^"<]*"|'[^'<]*')*>?|[^<]+/gs;

/** A line breaks only between two tags, so that text stays as it is. */
function layOutXml(text: string): string {
  const parts: string[] = [];
  let depth = 0;
  let last: "opening" | "tag" | "text" = "text";
  for (const [token] of text.matchAll(XML_TOKEN)) {
    if (token.trim() === "") continue;
    const isText = !token.startsWith("<") || token.startsWith("<![CDATA[");
    const isClosing = token.startsWith("</");
    const isOpening: boolean = /^<[^/!?]/.test(token) && !token.endsWith("/>");
    if (isClosing) depth--;
    if (!isText && last !== "text" && !(isClosing && last === "opening")) parts.push(newLine(depth));
    if (isOpening) depth++;
    parts.push(token);
    last = isText ? "text" : isOpening ? "opening" : "tag";
  }
  return parts.join("");
}

function newLine(depth: number): string {
  return `\n${"  ".repeat(Math.max(0, Math.min(depth, 24)))}`;
}
