import { useMemo } from "react";
import type { Element } from "../../../api/generated";
import type { Notes } from "../../../components/Field";
import { sentence } from "../../../components/format";
import { useEditor } from "../editor";
import { elementId } from "../selection";

export function named<T extends { name: string }>(list: T[], name: string): T | undefined {
  return list.find((item) => item.name === name);
}

/** An element's problems by key, to show under its fields. A key stands for those below it too. */
export function useNotes(element: Element): (key: string) => Notes {
  const { diagnostics } = useEditor().design;
  const id = elementId(element);
  const own = useMemo(() => diagnostics.filter((it) => elementId(it.element) === id), [diagnostics, id]);
  return (key) => {
    const found = own.find((it) => it.key === key || it.key?.startsWith(`${key}.`));
    return found ? { [found.severity]: sentence(found) } : {};
  };
}
