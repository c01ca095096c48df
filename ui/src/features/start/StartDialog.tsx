import { type ReactElement, useState } from "react";
import { call } from "../../api/client";
import { FormDialog } from "../../components/Dialog";
import { TextField } from "../../components/Field";
import { ConnectDialog } from "./ConnectDialog";
import { DemoDialog } from "./DemoDialog";
import { ImportDialog } from "./ImportDialog";

/** The ways to come by a solution. */
export type Way = "demo" | "connect" | "import" | "empty";

export type Opened = { solution: string; group?: string; view: "design" | "monitor" };

export type WayProps = { onOpened: (opened: Opened) => Promise<void>; onClose: () => void };

export function StartDialog({ way, ...props }: WayProps & { way: Way }): ReactElement {
  const Chosen = { demo: DemoDialog, connect: ConnectDialog, import: ImportDialog, empty: EmptyDialog }[way];
  return <Chosen {...props} />;
}

function EmptyDialog({ onOpened, onClose }: WayProps): ReactElement {
  const [name, setName] = useState("");

  async function create(): Promise<void> {
    const { solution } = await call("solution.create", { name: name.trim() });
    await onOpened({ solution: solution.id, view: "design" });
  }

  return (
    <FormDialog
      title="New solution"
      description="It starts with one deployment group, Local: a private broker on this computer."
      action="Create"
      ready={name.trim() !== ""}
      onSubmit={create}
      onClose={onClose}
    >
      <TextField label="Name" value={name} onChange={setName} />
    </FormDialog>
  );
}
