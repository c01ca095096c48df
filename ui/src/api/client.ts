import { isTauri } from "@tauri-apps/api/core";
import type { ApiError, Commands, Event } from "./generated";
import { httpTransport } from "./http";
import { tauriTransport } from "./tauri";

export type Command = keyof Commands;
export type Request<C extends Command> = Commands[C]["request"];
export type Response<C extends Command> = Commands[C]["response"];

/** One deployment group of one solution: what every broker command acts on. */
export type Target = { solution: string; group: string };

const transport = isTauri() ? tauriTransport() : httpTransport();
const listeners = new Set<(event: Event) => void>();
transport.listen((event) => {
  for (const listener of listeners) listener(event);
});

/** Runs a command of the engine. It rejects with an `ApiError`. */
export function call<C extends Command>(command: C, request: Request<C>): Promise<Response<C>> {
  return transport.call(command, request).then(
    (response) => response as Response<C>,
    (error: unknown) => Promise.reject(asApiError(error)),
  );
}

/** Returns the function that stops listening. */
export function onEvent(listener: (event: Event) => void): () => void {
  listeners.add(listener);
  return () => void listeners.delete(listener);
}

export const saveFile = transport.saveFile;
export const saveBackup = transport.saveBackup;

export function asApiError(error: unknown): ApiError {
  if (typeof error === "object" && error !== null && "diagnostics" in error) return error as ApiError;
  const message = error instanceof Error ? error.message : String(error);
  return { code: "internal", message, hint: null, diagnostics: [] };
}

export function needsPassword(error: ApiError | undefined): boolean {
  return error?.code === "password_required" || error?.code === "login_refused";
}
