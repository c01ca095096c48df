import type { ReactElement } from "react";
import { Dock } from "./dock/Dock";
import { useEditor } from "./editor";

export function Problems(): ReactElement {
  const { design, group } = useEditor();
  return <Dock target={group === null ? null : { solution: design.solution.id, group }} />;
}
