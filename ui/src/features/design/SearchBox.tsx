import type { KeyboardEvent, ReactElement } from "react";
import { SearchInput } from "../../components/Field";
import { useDesk } from "./desk";
import { useEditor } from "./editor";
import { bestMatch } from "./outline/rows";

/** Narrows the outline, and dims the rest of the canvas. */
export function SearchBox(): ReactElement {
  const { design, select } = useEditor();
  const query = useDesk((desk) => desk.query);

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
    <SearchInput
      label="Search the design"
      placeholder="Search"
      value={query}
      onChange={(text) => useDesk.setState({ query: text })}
      onKeyDown={onKeyDown}
    />
  );
}
