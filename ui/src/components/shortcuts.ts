export const MODIFIER: string = navigator.userAgent.includes("Mac") ? "⌘" : "Ctrl+";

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
