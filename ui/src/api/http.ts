import { EventSourceParserStream } from "eventsource-parser/stream";
import type { ApiError, Event, NewToken } from "./generated";
import type { Transport } from "./transport";

export function httpTransport(): Transport {
  let token = takeToken();
  let reconnect = (): void => undefined;
  const authorization = (): Record<string, string> => ({ Authorization: `Bearer ${token}` });

  function adopt(next: string | null): void {
    sessionStorage.removeItem(TOKEN_KEY);
    token = next ?? "";
    reconnect();
  }

  /** A sign-in holds for every tab, until it expires. */
  function keep(next: string | null): void {
    if (next === null) localStorage.removeItem(TOKEN_KEY);
    else localStorage.setItem(TOKEN_KEY, next);
    adopt(next);
  }

  return {
    async call(command, request) {
      const asked = fetch(`/api/${command}`, {
        method: "POST",
        headers: { ...authorization(), "Content-Type": "application/json" },
        body: JSON.stringify(request),
      });
      // A proxy answers for a service that is down, but not in JSON.
      const [ok, body] = await asked
        .then(async (response) => [response.ok, await response.json()] as const)
        .catch(() => [false, NO_SERVER] as const);
      if (command === "account.sign_out") keep(null);
      if (command === "account.sign_in" && ok) keep((body as NewToken).token);
      return ok ? body : Promise.reject(body);
    },

    async listen(onEvent) {
      for (;;) {
        // Calls report a lost server, and polling makes up for the events missed meanwhile.
        if (token) await readEvents(authorization(), onEvent).catch(() => undefined);
        await new Promise<void>((resume) => {
          reconnect = resume;
          setTimeout(resume, RECONNECT_MS);
        });
      }
    },

    service: async () => location.origin,

    onOtherSignIn(listener) {
      addEventListener("storage", ({ key, newValue }) => {
        if (key !== TOKEN_KEY) return;
        adopt(newValue);
        listener();
      });
    },

    notifies: false,
    menu: null,

    saveFile,

    async saveBackup(suggestedName) {
      const response = await fetch("/api/backup", { headers: authorization() }).catch(() =>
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
  code: "service_unreachable",
  message: "The Harebell server does not answer.",
  hint: "Check that `harebell serve` is running, and that this is its address.",
  diagnostics: [],
};

/** Moves the token off the address bar, where it would end up in bookmarks and screenshots. */
function takeToken(): string {
  const given = new URLSearchParams(location.hash.slice(1)).get("token");
  if (given) {
    sessionStorage.setItem(TOKEN_KEY, given);
    history.replaceState(null, "", location.pathname);
  }
  return sessionStorage.getItem(TOKEN_KEY) ?? localStorage.getItem(TOKEN_KEY) ?? "";
}

// EventSource cannot send a header.
async function readEvents(headers: HeadersInit, onEvent: (event: Event) => void): Promise<void> {
  const response = await fetch("/api/events", { headers });
  await response.body
    ?.pipeThrough(new TextDecoderStream())
    .pipeThrough(new EventSourceParserStream())
    .pipeTo(new WritableStream({ write: ({ data }) => onEvent(JSON.parse(data)) }));
}
