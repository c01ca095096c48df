import type { KeyboardEvent, ReactElement } from "react";
import { SearchInput } from "../../components/Field";
import { useDesk } from "./desk";
import { useEditor } from "./editor";
import type { Named } from "./selection";

type Props = { label: string; best: (query: string) => Named | undefined };

/** Narrows the outline, and dims the rest of the canvas. */
export function SearchBox({ label, best }: Props): ReactElement {
  const { select } = useEditor();
  const query = useDesk((desk) => desk.query);

  function onKeyDown(event: KeyboardEvent): void {
    const leaveFor = (selector: string): void => document.querySelector<HTMLElement>(selector)?.focus();
    if (event.nativeEvent.isComposing) return;
    if (event.key === "ArrowDown") leaveFor("[role='tree']");
    else if (event.key === "Enter" || event.key === "Escape") {
      const match = event.key === "Enter" ? best(query) : null;
      if (match === undefined) return;
      if (match) select(match);
      useDesk.setState({ query: "" });
      leaveFor(".canvas");
    } else return;
    event.preventDefault();
  }

  return (
    <SearchInput
      label={label}
      placeholder="Search"
      value={query}
      onChange={(text) => useDesk.setState({ query: text })}
      onKeyDown={onKeyDown}
    />
  );
}
