// An edit as it is typed, and the request that saves it. What was not touched is not in the request, so it keeps
// its bytes and its type.

import type { Body, EditFailed, FailedMessage, Field, FieldChange } from "../../../../api/generated";
import { base64, bodyOf, bytesOf, fromHex, hex, sizeOf } from "../bytes";
import { outgoing, readable } from "../versions";

export type Form = "text" | "hex" | "base64";
export type Typed = { form: Form; text: string };
export type HeaderRow = { key: string; name: string; type: string; value: string };

/** A part that is left out is as it was saved. */
export type Draft = { body?: Typed; headers?: HeaderRow[]; properties?: Record<string, string> };

/** Hex takes three characters for a byte. */
const MOST_IN_HEX = 256 << 10;

export function typedOf(body: Body, form?: Form): Typed {
  const fitting = body.encoding === "text" ? "text" : body.data.length > MOST_IN_HEX ? "base64" : "hex";
  const chosen = form && formsOf(body).includes(form) ? form : fitting;
  if (chosen === body.encoding) return { form: chosen, text: body.data };
  return { form: chosen, text: (chosen === "hex" ? hex : base64)(bytesOf(body)) };
}

export function formsOf({ encoding, data }: Body): Form[] {
  const forms: Form[] = ["text", "hex", "base64"];
  return forms.filter((form) =>
    form === "text" ? encoding === "text" : form !== "hex" || data.length <= MOST_IN_HEX,
  );
}

/** Null while it is not hex or base64. */
export function bodyFrom({ form, text }: Typed): Body | null {
  if (form === "text") return { encoding: "text", data: text };
  try {
    // Finding out whether so much is text would hold up each keystroke.
    if (form === "base64" && text.length > MOST_IN_HEX) return { encoding: "base64", data: btoa(atob(text)) };
    const all = form === "hex" ? fromHex(text) : bytesOf({ encoding: "base64", data: text });
    return all && bodyOf(all);
  } catch {
    return null;
  }
}

export function isSame(first: Body, second: Body): boolean {
  if (first.encoding === second.encoding) return first.data === second.data;
  return sizeOf(first) === sizeOf(second) && base64(bytesOf(first)) === base64(bytesOf(second));
}

export function rowsOf(headers: Field[]): HeaderRow[] {
  return headers.map(({ name, type, value, typed }) => ({
    key: `=${name}`,
    name,
    type,
    value: typed ?? value,
  }));
}

export function valuesOf(properties: Field[]): Record<string, string> {
  return Object.fromEntries(properties.map(({ name, value }) => [name, value]));
}

export type FieldChanges = { headers: FieldChange[]; properties: FieldChange[] };

export function fieldChanges(message: FailedMessage, draft: Draft): FieldChanges {
  const saved = outgoing(message);
  const before = new Map(rowsOf(saved.headers).map((row) => [row.name, row]));
  const rows = (draft.headers ?? [...before.values()]).filter((row) => !isBlank(row));
  const names = new Set(rows.map(({ name }) => name));
  const values = valuesOf(saved.properties);
  return {
    headers: [
      ...[...before.keys()].filter((name) => !names.has(name)).map((name) => ({ name, value: null })),
      ...rows
        .filter(
          ({ name, type, value }) => before.get(name)?.type !== type || before.get(name)?.value !== value,
        )
        .map(({ name, type, value }) => ({ name, type, value })),
    ],
    properties: Object.entries(draft.properties ?? {})
      .filter(([name, value]) => value !== (values[name] ?? ""))
      .map(([name, value]) => ({ name, value: value || null })),
  };
}

function isBlank({ key, name, value }: HeaderRow): boolean {
  return key !== "=" && name === "" && value === "";
}

/** What would make two rows one header, or a row none. */
export function rowProblem(row: HeaderRow, rows: HeaderRow[]): string | undefined {
  if (isBlank(row)) return undefined;
  if (row.name === "" && row.key !== "=") return "Give the header a name.";
  return rows.find(({ name }) => name === row.name) === row ? undefined : "Another header has this name.";
}

export function bodyChange(message: FailedMessage, body: Body): Pick<EditFailed, "body" | "compress"> {
  const saved = outgoing(message);
  if (isSame(body, readable(saved))) return {};
  if (isSame(body, readable(message))) return { body: null };
  return { body, compress: Boolean(saved.opened?.body && message.opened) };
}

/** The request that brings back a message's saved edits, after they were dropped. */
export function editsOf({ id, edited_body, changes }: FailedMessage): EditFailed {
  const of = (headers: boolean): FieldChange[] =>
    changes
      .filter(({ is_header }) => is_header === headers)
      .map(({ name, after }) => ({
        name,
        type: headers ? after?.type : undefined,
        value: after ? (after.typed ?? after.value) : null,
      }));
  return { id, reset: true, body: edited_body, headers: of(true), properties: of(false) };
}
