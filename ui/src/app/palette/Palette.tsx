import { Dialog } from "@base-ui/react/dialog";
import { ChevronRight, Search } from "lucide-react";
import { Fragment, type KeyboardEvent, type ReactElement, useId, useMemo, useState } from "react";
import { flushSync } from "react-dom";
import {
  type Command,
  isAvailable,
  offeredCommands,
  perform,
  type Question,
  searchableCommands,
  useOfferChanges,
  usePalette,
} from "../../components/commands";
import { count } from "../../components/format";
import { Keys } from "../../components/Keys";
import { bySection, rank } from "./rank";

export function Palette({ steps }: { steps: Question[] }): ReactElement {
  const [opener] = useState(document.activeElement as HTMLElement | null);

  // The focus goes back before the command runs, so that a command can take it somewhere else.
  function close(): void {
    flushSync(() => usePalette.setState({ steps: null }));
    opener?.focus();
  }

  function choose(command: Command): void {
    if ("run" in command) close();
    perform(command);
  }

  return (
    <Dialog.Root open onOpenChange={close}>
      <Dialog.Portal>
        <Dialog.Backdrop className="backdrop" />
        <Dialog.Popup className="dialog palette" aria-label="Command palette" finalFocus={false}>
          <Step key={steps.length} steps={steps} onChoose={choose} />
        </Dialog.Popup>
      </Dialog.Portal>
    </Dialog.Root>
  );
}

const MOST_SHOWN = 80;

function Step({
  steps,
  onChoose,
}: {
  steps: Question[];
  onChoose: (command: Command) => void;
}): ReactElement {
  const id = useId();
  const question = steps.at(-1);
  const [query, setQuery] = useState("");
  const [active, setActive] = useState(0);
  const searching = query.trim() !== "";
  const changes = useOfferChanges();
  const [seen, setSeen] = useState(changes);
  // biome-ignore lint/correctness/useExhaustiveDependencies: the offers are no state of React's
  const listed = useMemo(
    () => (question?.choices ?? bySection(offeredCommands())).filter(isAvailable),
    [question, seen],
  );
  const all = useMemo(() => (question ? listed : [...listed, ...searchableCommands()]), [question, listed]);
  const found = useMemo(() => (searching ? rank(all, query) : listed), [all, listed, query, searching]);
  // New commands wait for the next letter unless the list is empty, so that Enter never meets another row.
  if (found.length === 0 && seen !== changes) setSeen(changes);
  const shown = found.slice(0, MOST_SHOWN);
  const prompt = question?.prompt ?? "Type a command, or the name of anything";

  function onKeyDown(event: KeyboardEvent): void {
    const distance = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (event.nativeEvent.isComposing) return;
    if (distance && shown.length > 0) {
      const next = (active + distance + shown.length) % shown.length;
      setActive(next);
      document.getElementById(`${id}-${next}`)?.scrollIntoView({ block: "nearest" });
    } else if (event.key === "Enter" && shown[active]) onChoose(shown[active]);
    else if (event.key === "Backspace" && query === "" && question && !event.repeat) {
      usePalette.setState({ steps: steps.slice(0, -1) });
    } else return;
    event.preventDefault();
  }

  return (
    <>
      <div className="palette-query">
        <Search />
        <input
          // biome-ignore lint/a11y/noAutofocus: each step is a new box, in a dialog opened for typing
          autoFocus
          role="combobox"
          aria-expanded
          aria-controls={id}
          aria-activedescendant={shown[active] && `${id}-${active}`}
          aria-label={prompt}
          placeholder={prompt}
          autoComplete="off"
          spellCheck={false}
          value={query}
          onKeyDown={onKeyDown}
          onChange={({ target }) => {
            setQuery(target.value);
            setActive(0);
            setSeen(changes);
          }}
        />
      </div>
      <div key={query} id={id} className="palette-list" role="listbox" aria-label="Results">
        {shown.map((command, index) => (
          // biome-ignore lint/suspicious/noArrayIndexKey: titles repeat, and a row has no state
          <Fragment key={index}>
            {!searching && command.section !== shown[index - 1]?.section && (
              <div className="menu-label" aria-hidden>
                {command.section}
              </div>
            )}
            <button
              type="button"
              role="option"
              id={`${id}-${index}`}
              tabIndex={-1}
              className="menu-item"
              aria-selected={index === active}
              data-highlighted={index === active || undefined}
              onPointerMove={() => setActive(index)}
              onClick={() => onChoose(command)}
            >
              <command.icon />
              <span className="truncate">{command.title}</span>
              <span className="grow truncate muted">{command.note}</span>
              {command.keys?.[0] && <Keys chord={command.keys[0]} />}
              {"ask" in command && <ChevronRight />}
            </button>
          </Fragment>
        ))}
        {shown.length === 0 && <p className="palette-note">Nothing matches.</p>}
        {found.length > shown.length && (
          <p className="palette-note">And {count(found.length - shown.length)} more. Type to narrow them.</p>
        )}
      </div>
    </>
  );
}
