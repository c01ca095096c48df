import type { Event } from "./generated";

/** How the page reaches the engine: Tauri's IPC in the window, HTTP in a browser. */
export type Transport = {
  call(command: string, request: unknown): Promise<unknown>;
  listen(onEvent: (event: Event) => void): void;
  /** False when the user dismissed the dialog. */
  saveFile(suggestedName: string, content: Blob): Promise<boolean>;
  /** Saves a backup of the whole database. False when the user dismissed the dialog. */
  saveBackup(suggestedName: string): Promise<boolean>;
};
