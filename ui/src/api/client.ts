import { isTauri } from "@tauri-apps/api/core";
import { create } from "zustand";
import { type ApiError, type Commands, type Event, ROLES } from "./generated";
import { httpTransport } from "./http";
import { forbidden, type Place, refusalOf } from "./rights";
import { tauriTransport } from "./tauri";

export type Command = keyof Commands;
export type Request<C extends Command> = Commands[C]["request"];
export type Response<C extends Command> = Commands[C]["response"];

/** One deployment group of one solution: what every broker command acts on. */
export type Target = { solution: string; group: string };

export const transport = isTauri() ? tauriTransport() : httpTransport();
const listeners = new Set<(event: Event) => void>();
transport.listen((event) => {
  for (const listener of listeners) listener(event);
});

export const useSignIn = create(() => ({ isNeeded: false }));

/**
 * Runs a command of the engine. It rejects with an `ApiError`. When the sign-in has ended, a reading or an edit of
 * the design waits for the same user's next.
 */
export async function call<C extends Command>(command: C, request: Request<C>): Promise<Response<C>> {
  for (;;) {
    if (useSignIn.getState().isNeeded) await signedInAgain(command);
    const refusal = refusalOf(command, request as Place);
    if (refusal) throw forbidden(refusal);
    try {
      return (await transport.call(command, request)) as Response<C>;
    } catch (thrown) {
      const error = asApiError(thrown);
      if (error.code !== "sign_in_required") throw error;
      useSignIn.setState({ isNeeded: true });
    }
  }
}

function signedInAgain(command: Command): Promise<void> {
  // It may be hours, and a purge or a deployment was meant for the broker as it was.
  const canWait = ROLES[command].roles.every((role) => ["viewer", "reader", "designer"].includes(role));
  if (!canWait) return Promise.reject(NOT_DONE);
  return new Promise((resume) => {
    const stop = useSignIn.subscribe(({ isNeeded }) => {
      if (isNeeded) return;
      stop();
      resume();
    });
  });
}

const NOT_DONE: ApiError = {
  code: "sign_in_required",
  message: "Your sign-in had ended, so this was not done.",
  hint: "Try it again.",
  diagnostics: [],
};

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
