// Who is signed in. What a page holds, in memory and in its storage, is one user's: for another it starts afresh.

import { asApiError, onEvent, transport, useSignIn } from "./client";
import type { Account } from "./generated";
import { onRefresh, queryClient } from "./readings";
import { useRights } from "./rights";

const HOLDER_KEY = "harebell.holder";
/** These say how the window is laid out, and the token is the transport's. */
const IMPERSONAL = ["harebell.workspace", "harebell.panes", "harebell.token"];
const EVERY = 5000;

/** Whose data the stores were filled with when the page loaded. Null is the owner of the database. */
const loadedFor = localStorage.getItem(HOLDER_KEY);

/** Rejects with `sign_in_required` while nobody is signed in. */
export async function readAccount(): Promise<void> {
  const [answer, service] = await Promise.all([transport.call("account.get", {}), transport.service()]);
  const account = answer as Account;
  const holder = account.user && JSON.stringify([service, account.name, account.user.created_at]);
  if (holder !== loadedFor) return startAfresh(holder);

  if (JSON.stringify(account) !== JSON.stringify(useRights.getState().account))
    useRights.setState({ account });
  if (!useSignIn.getState().isNeeded) return;
  useSignIn.setState({ isNeeded: false });
  void queryClient.invalidateQueries();
}

/** Keeps the roles current, which an administrator may change at any time. */
export function followAccount(): void {
  async function reread(): Promise<void> {
    if (!useRights.getState().account?.user || useSignIn.getState().isNeeded) return;
    // The readings on screen fail for the same reasons, and say so.
    await readAccount().catch(() => undefined);
  }
  setInterval(() => document.hidden || reread(), EVERY);
  onRefresh("account.get", reread);
  onEvent((event) => event.type === "design_changed" && void reread());
  transport.onOtherSignIn(() =>
    readAccount().catch((error) => asApiError(error).code === "sign_in_required" && location.reload()),
  );
}

export async function signIn(name: string, password: string): Promise<void> {
  await transport.call("account.sign_in", { name, password });
  await readAccount();
}

export async function signOut(): Promise<void> {
  // The token is forgotten here even if the service cannot be told.
  await transport.call("account.sign_out", {}).catch(() => undefined);
  await startAfresh(null);
}

/** It never resolves, so that nothing goes on with the old data. */
function startAfresh(holder: string | null): Promise<never> {
  for (const key of Object.keys(localStorage)) if (!IMPERSONAL.includes(key)) localStorage.removeItem(key);
  if (holder !== null) localStorage.setItem(HOLDER_KEY, holder);
  location.reload();
  return new Promise(() => undefined);
}
