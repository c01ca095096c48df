import type { Event } from "./generated";

/** How the page reaches the engine: Tauri's IPC in the window, HTTP in a browser. Each keeps its own token. */
export type Transport = {
  call(command: string, request: unknown): Promise<unknown>;
  listen(onEvent: (event: Event) => void): void;
  /** The address of the service, or null in a window on its own database. */
  service(): Promise<string | null>;
  /** Tells when another tab has signed in or out, which holds for this one too. */
  onOtherSignIn(listener: () => void): void;
  /** Whether a `notice` is shown as a notification of the system, without the page. */
  notifies: boolean;
  /** False when the user dismissed the dialog. */
  saveFile(suggestedName: string, content: Blob): Promise<boolean>;
  /** Saves a backup of the whole database. False when the user dismissed the dialog. */
  saveBackup(suggestedName: string): Promise<boolean>;
  /** The window's own menu, which knows commands by their titles. A browser has none. */
  menu: NativeMenu | null;
};

export type NativeMenu = {
  /** Greys every other item. */
  offer(titles: string[]): Promise<void>;
  /** Gives the function that stops listening. */
  onChoice(listener: (title: string) => void): Promise<() => void>;
};
