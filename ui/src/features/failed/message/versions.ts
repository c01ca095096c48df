// A message has the contents that it was collected with, and those that a resubmit sends.

import type { Body, FailedMessage, Field, Opened } from "../../../api/generated";

export type Version = { body: Body; opened: Opened | null; properties: Field[]; headers: Field[] };

export function outgoing(message: FailedMessage): Version {
  return {
    body: message.edited_body ?? message.body,
    opened: message.edited_body ? message.edited_opened : message.opened,
    properties: message.edited_properties ?? message.properties,
    headers: message.edited_headers ?? message.headers,
  };
}

/** Opened, if it is compressed. */
export function readable({ body, opened }: Version): Body {
  return opened?.body ?? body;
}
