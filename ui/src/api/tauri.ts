import { invoke } from "@tauri-apps/api/core";
import { listen } from "@tauri-apps/api/event";
import type { Event } from "./generated";
import type { Transport } from "./transport";

export function tauriTransport(): Transport {
  return {
    call: (command, request) => invoke("call", { command, request }),
    listen: (onEvent) => void listen<Event>("harebell", ({ payload }) => onEvent(payload)),
    saveText: (suggestedName, text) => invoke<boolean>("save_text", { suggestedName, text }),
  };
}
