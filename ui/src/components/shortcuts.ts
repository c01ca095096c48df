import { useEffect, useEffectEvent } from "react";

export const MODIFIER: string = navigator.userAgent.includes("Mac") ? "⌘" : "Ctrl+";

type Options = { shift?: boolean; whileTyping?: boolean };

/** Runs `action` on Ctrl or ⌘ with `key`, unless a dialog is open. */
export function useShortcut(
  key: string,
  action: () => void,
  { shift, whileTyping = true }: Options = {},
): void {
  const onKey = useEffectEvent((event: KeyboardEvent) => {
    if (!(event.ctrlKey || event.metaKey) || event.altKey || event.shiftKey !== Boolean(shift)) return;
    if (event.key.toLowerCase() !== key || document.querySelector(".dialog")) return;
    if (!whileTyping && (event.target as HTMLElement).closest("input, textarea, [contenteditable]")) return;
    event.preventDefault();
    action();
  });
  useEffect(() => {
    const listener = (event: KeyboardEvent): void => onKey(event);
    window.addEventListener("keydown", listener);
    return () => window.removeEventListener("keydown", listener);
  }, []);
}

/** Whether the event is this chord, spelt as in `Command.keys`. */
export function isChord(event: KeyboardEvent, chord: string): boolean {
  const { key, mod, shift } = parse(chord);
  // Whether a sign or a digit needs Shift depends on the keyboard.
  const shiftIsFree = /^[^a-z]$/.test(key);
  // On a keyboard for another script, a letter is found by its place.
  const pressed = /^(?![a-z])\p{L}$/iu.test(event.key) ? event.code.replace("Key", "") : event.key;
  return (
    pressed.toLowerCase() === key &&
    (event.ctrlKey || event.metaKey) === mod &&
    !event.altKey &&
    (shiftIsFree || event.shiftKey === shift)
  );
}

export function chordLabels(chord: string): string[] {
  const { key, mod, shift } = parse(chord);
  const name = KEY_NAMES[key] ?? key.toUpperCase();
  return [...(mod ? [MODIFIER.replace("+", "")] : []), ...(shift ? ["Shift"] : []), name];
}

function parse(chord: string): { key: string; mod: boolean; shift: boolean } {
  return {
    key: chord.replace(/^(mod\+)?(shift\+)?/, ""),
    mod: chord.startsWith("mod+"),
    shift: chord.includes("shift+"),
  };
}

const KEY_NAMES: Record<string, string> = {
  escape: "Esc",
  enter: "Enter",
  delete: "Delete",
  backspace: "Backspace",
};
