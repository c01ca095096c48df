// The engine closes a test client that nobody lists, so every group with one open is listed for as long as the page lives.

import { useEffect } from "react";
import { create } from "zustand";
import { persist } from "zustand/middleware";
import { asApiError, call, type Target } from "../../api/client";
import type { Clients, ClientView } from "../../api/generated";
import { type Reading, recall, remember, useReading } from "../../api/readings";

export type OpenGroup = { target: Target; open: number; receiving: number };

const KEEP_OPEN_EVERY = 20_000;

const useOpenGroups = create<{ groups: OpenGroup[] }>()(
  persist(() => ({ groups: [] as OpenGroup[] }), { name: "harebell.clients" }),
);

export function useClients(target: Target | null, every?: number): Reading<Clients> {
  const reading = useReading("client.list", target, { every });
  const clients = reading.data?.clients;
  useEffect(() => {
    if (target && clients) note(target, clients);
  }, [target, clients]);
  return reading;
}

/** Keeps the clients of every group open, and counts those that are receiving. */
export function useReceivers(target: Target | null): number {
  useClients(target, KEEP_OPEN_EVERY);
  useEffect(() => {
    // A reading would not do: its polls stop while the window is hidden.
    const timer = setInterval(listOpenGroups, KEEP_OPEN_EVERY);
    listOpenGroups();
    return () => clearInterval(timer);
  }, []);
  return useOpenGroups(({ groups }) => groups.reduce((sum, { receiving }) => sum + receiving, 0));
}

export function useOpenElsewhere(target: Target): OpenGroup[] {
  return useOpenGroups(({ groups }) => groups).filter((it) => !isSame(it.target, target));
}

/** Shows what a command answered, without waiting for the next poll. */
export function showClient(target: Target, client: ClientView): void {
  const clients = recall("client.list", target)?.clients ?? [];
  const at = clients.findIndex(({ party }) => party === client.party);
  remember("client.list", target, { clients: at < 0 ? [...clients, client] : clients.with(at, client) });
}

function listOpenGroups(): void {
  for (const { target } of useOpenGroups.getState().groups) {
    call("client.list", target).then(
      ({ clients }) => note(target, clients),
      (error) => asApiError(error).code === "not_found" && note(target, []),
    );
  }
}

function note(target: Target, clients: ClientView[]): void {
  const { groups } = useOpenGroups.getState();
  const [open, receiving] = [clients.length, clients.filter((it) => it.receiving).length];
  const known = groups.find((it) => isSame(it.target, target));
  if ((known?.open ?? 0) === open && (known?.receiving ?? 0) === receiving) return;
  const others = groups.filter((it) => it !== known);
  useOpenGroups.setState({ groups: open > 0 ? [...others, { target, open, receiving }] : others });
}

function isSame(one: Target, other: Target): boolean {
  return one.solution === other.solution && one.group === other.group;
}
