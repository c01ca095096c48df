import { EventSourceParserStream } from "eventsource-parser/stream";
import type { ApiError, Event } from "./generated";
import type { Transport } from "./transport";

export function httpTransport(): Transport {
  const authorization = { Authorization: `Bearer ${takeToken()}` };
  return {
    async call(command, request) {
      const response = await fetch(`/api/${command}`, {
        method: "POST",
        headers: { ...authorization, "Content-Type": "application/json" },
        body: JSON.stringify(request),
      }).catch(() => Promise.reject(NO_SERVER));
      const body: unknown = await response.json();
      return response.ok ? body : Promise.reject(body);
    },

    async listen(onEvent) {
      for (;;) {
        // Calls report a lost server, and polling makes up for the events missed meanwhile.
        await readEvents(authorization, onEvent).catch(() => undefined);
        await new Promise((resume) => setTimeout(resume, RECONNECT_MS));
      }
    },

    saveFile,

    async saveBackup(suggestedName) {
      const response = await fetch("/api/backup", { headers: authorization }).catch(() =>
        Promise.reject(NO_SERVER),
      );
      return response.ok
        ? saveFile(suggestedName, await response.blob())
        : Promise.reject(await response.json());
    },
  };
}

async function saveFile(suggestedName: string, content: Blob): Promise<boolean> {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(content);
  link.download = suggestedName;
  link.click();
  URL.revokeObjectURL(link.href);
  return true;
}

const RECONNECT_MS = 3000;
const TOKEN_KEY = "harebell.token";

const NO_SERVER: ApiError = {
  code: "internal",
  message: "The Harebell server does not answer.",
  hint: "Check that `harebell serve` is running, and open the address that it printed.",
  diagnostics: [],
};

/** Moves the token off the address bar, where it would end up in bookmarks and screenshots. */
function takeToken(): string {
  const given = new URLSearchParams(location.hash.slice(1)).get("token");
  if (given) {
    sessionStorage.setItem(TOKEN_KEY, given);
    history.replaceState(null, "", location.pathname);
  }
  return sessionStorage.getItem(TOKEN_KEY) ?? "";
}

// EventSource cannot send a header.
async function readEvents(headers: HeadersInit, onEvent: (event: Event) => void): Promise<void> {
  const response = await fetch("/api/events", { headers });
  await response.body
    ?.pipeThrough(new TextDecoderStream())
    .pipeThrough(new EventSourceParserStream())
    .pipeTo(new WritableStream({ write: ({ data }) => onEvent(JSON.parse(data)) }));
}
