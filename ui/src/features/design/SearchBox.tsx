import { Search } from "lucide-react";
import { type KeyboardEvent, type ReactElement, useRef } from "react";
import { useCommands } from "../../components/commands";
import { Input } from "../../components/Field";
import { useDesk } from "./desk";
import { useEditor } from "./editor";
import { bestMatch } from "./outline/rows";

/** Narrows the outline, and dims the rest of the canvas. */
export function SearchBox(): ReactElement {
  const { design, select } = useEditor();
  const query = useDesk((desk) => desk.query);
  const input = useRef<HTMLInputElement>(null);
  const run = (): void => input.current?.select();
  useCommands([
    { section: "Design", title: "Search the design", icon: Search, keys: ["mod+f"], whileTyping: true, run },
  ]);

  function onKeyDown(event: KeyboardEvent): void {
    const leaveFor = (selector: string): void => document.querySelector<HTMLElement>(selector)?.focus();
    if (event.nativeEvent.isComposing) return;
    if (event.key === "ArrowDown") leaveFor("[role='tree']");
    else if (event.key === "Enter" || event.key === "Escape") {
      const match = event.key === "Enter" ? bestMatch(design.solution, query) : null;
      if (match === undefined) return;
      if (match) select(match);
      useDesk.setState({ query: "" });
      leaveFor(".canvas");
    } else return;
    event.preventDefault();
  }

  return (
    <div className="search">
      <Search />
      <Input
        ref={input}
        aria-label="Search the design"
        placeholder="Search"
        value={query}
        onChange={(text) => useDesk.setState({ query: text })}
        onKeyDown={onKeyDown}
      />
    </div>
  );
}
