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
