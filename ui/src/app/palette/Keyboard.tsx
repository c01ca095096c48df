import { Keyboard as KeyboardIcon, Search } from "lucide-react";
import { type ReactElement, useEffect, useState } from "react";
import {
  type Command,
  isBehindDialog,
  offeredCommands,
  perform,
  useCommands,
  usePalette,
} from "../../components/commands";
import { Keys } from "../../components/Keys";
import { isChord } from "../../components/shortcuts";
import { joinNativeMenu } from "./nativeMenu";
import { Palette } from "./Palette";
import { ShortcutSheet } from "./ShortcutSheet";
import "./palette.css";

/** The ways to reach the offered commands: their keys, the palette, the native menu and the help sheet. */
export function Keyboard(): ReactElement {
  const { steps } = usePalette();
  const [helping, setHelping] = useState(false);
  const section = "Application";
  useCommands([
    { section, title: "Command palette", icon: Search, keys: ["mod+k"], whileTyping: true, run: openPalette },
    { section, title: "Keyboard shortcuts", icon: KeyboardIcon, keys: ["?"], run: () => setHelping(true) },
  ]);
  useEffect(() => {
    window.addEventListener("keydown", dispatch);
    return () => window.removeEventListener("keydown", dispatch);
  }, []);
  useEffect(joinNativeMenu, []);

  return (
    <>
      {steps && <Palette steps={steps} />}
      {helping && <ShortcutSheet onClose={() => setHelping(false)} />}
    </>
  );
}

export function PaletteButton(): ReactElement {
  return (
    <button
      type="button"
      className="button palette-button"
      aria-keyshortcuts="Control+K Meta+K"
      onClick={openPalette}
    >
      <Search />
      Commands
      <Keys chord="mod+k" />
    </button>
  );
}

function openPalette(): void {
  usePalette.setState({ steps: [] });
}

function dispatch(event: KeyboardEvent): void {
  if (event.defaultPrevented || event.isComposing || isBehindDialog()) return;
  const target = event.target as HTMLElement;
  const command = offeredCommands().find(
    (offered) => offered.keys?.some((chord) => isChord(event, chord)) && reaches(offered, target),
  );
  if (!command) return;
  event.preventDefault();
  if (!command.disabled) perform(command);
}

const TAKES_KEYS =
  "input:not([type='radio'], [type='checkbox']), textarea, select, [contenteditable], [role='menu'], [role='listbox']";

function reaches({ whileTyping, within }: Command, target: HTMLElement): boolean {
  if (!whileTyping && target.closest(TAKES_KEYS)) return false;
  return !within || target === document.body || target.closest(within) !== null;
}
