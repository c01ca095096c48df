import { invoke } from "@tauri-apps/api/core";
import { listen } from "@tauri-apps/api/event";
import type { Event } from "./generated";
import type { Transport } from "./transport";

export function tauriTransport(): Transport {
  return {
    call: (command, request) => invoke("call", { command, request }),
    listen: (onEvent) => void listen<Event>("harebell", ({ payload }) => onEvent(payload)),
    service: () => invoke<string | null>("service"),
    onOtherSignIn: () => undefined,
    notifies: true,
    saveFile: async (suggestedName, content) =>
      invoke<boolean>("save_file", { suggestedName, base64: await toBase64(content) }),
    saveBackup: (suggestedName) => invoke<boolean>("save_backup", { suggestedName }),
    menu: {
      offer: (titles) => invoke("offer_in_menu", { titles }),
      onChoice: (listener) => listen<string>("menu", ({ payload }) => listener(payload)),
    },
  };
}

function toBase64(content: Blob): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result).replace(/^[^,]*,/, ""));
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(content);
  });
}
