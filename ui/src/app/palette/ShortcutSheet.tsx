import type { ReactElement } from "react";
import { Button } from "../../components/Button";
import { offeredCommands } from "../../components/commands";
import { Dialog } from "../../components/Dialog";
import { chordLabels, MODIFIER } from "../../components/shortcuts";
import { bySection } from "./rank";

export function ShortcutSheet({ onClose }: { onClose: () => void }): ReactElement {
  const commands = bySection(offeredCommands()).filter(({ keys }) => keys);
  const sections = [...new Set(commands.map(({ section }) => section))];
  return (
    <Dialog title="Keyboard shortcuts" description="For the view that is open." onClose={onClose}>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls */}
      <div className="dialog-body" tabIndex={0}>
        <div className="shortcut-sheet">
          {sections.map((name) => (
            <section key={name}>
              <h3>{name}</h3>
              <dl>
                {commands
                  .filter(({ section }) => section === name)
                  .map(({ title, keys }) => (
                    <div key={title}>
                      <dt>{title.replace("…", "")}</dt>
                      <dd className="keys">
                        {chordLabels(keys?.[0] ?? "").map((label) => (
                          <kbd key={label}>{label}</kbd>
                        ))}
                      </dd>
                    </div>
                  ))}
              </dl>
            </section>
          ))}
        </div>
        {sections.includes("Canvas") && (
          <p className="muted">
            On the canvas, the arrow keys select the next card, and with Shift they move it. Drag a party onto
            a topic to send it, and a topic onto a party to receive it. Double-click to add or rename,
            Shift-drag to select several, and {MODIFIER}scroll to zoom.
          </p>
        )}
      </div>
      <footer>
        <Button onClick={onClose}>Close</Button>
      </footer>
    </Dialog>
  );
}
