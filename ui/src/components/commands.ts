// Any feature offers its commands here. The palette, the shortcuts and their help sheet all read this one list.

import type { LucideIcon } from "lucide-react";
import { useLayoutEffect, useState } from "react";
import { create } from "zustand";
import { type Need, refusalOf } from "../api/rights";
import { toastError } from "./Toasts";

export type Command = {
  /** The heading that it is listed under. */
  section: string;
  title: string;
  icon: LucideIcon;
  note?: string;
  /** Chords such as "mod+shift+z", "f2" or "?". `mod` is Ctrl or ⌘. The first is the one shown. */
  keys?: string[];
  /** Lets a chord work in a text box too. */
  whileTyping?: boolean;
  /** A selector. The keys then do nothing while a control outside it has the focus. */
  within?: string;
  /** Left out of the palette, but still on the help sheet. */
  disabled?: boolean;
  /** For a user who lacks this, it is left out of the palette and greyed in a menu. */
  needs?: Need;
} & ({ run: () => unknown } | { ask: () => Question });

/** A further step in the palette. */
export type Question = { prompt: string; choices: Command[] };

type Offer = { commands: Command[]; searchable?: () => Command[] };

const offers = new Set<Offer>();

/** Counts the changes to what is offered, for a palette that was opened while a view was loading. */
export const useOfferChanges = create<number>(() => 0);
const noteChange = (): void => useOfferChanges.setState((changes) => changes + 1);

/** Offers commands while the component is on screen. `searchable` is for long lists, made only for a search. */
export function useCommands(commands: Command[], searchable?: () => Command[]): void {
  // One entry for life, so that the order of the list does not depend on what rendered last.
  const [offer] = useState<Offer>({ commands });
  useLayoutEffect(() => void Object.assign(offer, { commands, searchable }));
  useLayoutEffect(() => {
    offers.add(offer);
    return () => void offers.delete(offer);
  }, [offer]);
  const enabled = commands.flatMap(({ title, disabled }) => (disabled ? [] : [title])).join("\n");
  // biome-ignore lint/correctness/useExhaustiveDependencies: the titles are what changes
  useLayoutEffect(() => {
    noteChange();
    return noteChange;
  }, [enabled]);
}

export function offeredCommands(): Command[] {
  return [...offers].flatMap(({ commands }) => commands);
}

export function searchableCommands(): Command[] {
  return [...offers].flatMap(({ searchable }) => searchable?.() ?? []);
}

/** The steps taken in the palette so far. With none it lists every command, and null is closed. */
export const usePalette = create<{ steps: Question[] | null }>(() => ({ steps: null }));

export function isAvailable({ disabled, needs }: Command): boolean {
  return !disabled && refusalOf(needs) === undefined;
}

export function isBehindDialog(): boolean {
  return document.querySelector(".dialog, .sign-in") !== null;
}

export function perform(command: Command): void {
  if (refusalOf(command.needs)) return;
  if ("ask" in command) usePalette.setState(({ steps }) => ({ steps: [...(steps ?? []), command.ask()] }));
  else Promise.resolve(command.run()).catch(toastError);
}
