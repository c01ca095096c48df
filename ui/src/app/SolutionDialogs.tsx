import { type ReactElement, useState } from "react";
import { useAction } from "../api/action";
import { call, saveFile } from "../api/client";
import type { FileFormat, SolutionSummary, Solutions } from "../api/generated";
import { Button } from "../components/Button";
import { Dialog, FormDialog } from "../components/Dialog";
import { Field, Select, TextField } from "../components/Field";
import { counted, moment } from "../components/format";
import { ErrorNotice } from "../components/Notice";
import { toast } from "../components/Toasts";
import { applyEdit } from "../features/design/editor";
import { openSolution, undeleteSolution } from "./solutions";
import { currentGroup, useWorkspace } from "./workspace";

type Props = { solution: SolutionSummary; onClose: () => void };

export function RenameDialog({ solution, onClose }: Props): ReactElement {
  const [name, setName] = useState(solution.name);
  return (
    <FormDialog
      title={`Rename ${solution.name}`}
      description="The names of its objects on a broker stay as they are."
      action="Rename"
      ready={name.trim() !== ""}
      onSubmit={() =>
        applyEdit(solution.id, { type: "rename", element: { kind: "solution" }, to: name.trim() })
      }
      onClose={onClose}
    >
      <TextField label="Name" value={name} onChange={setName} onFocus={({ target }) => target.select()} />
    </FormDialog>
  );
}

export function DuplicateDialog({ solution, onClose }: Props): ReactElement {
  const [name, setName] = useState(`${solution.name} copy`);

  async function duplicate(): Promise<void> {
    const copy = await call("solution.duplicate", { solution: solution.id, name: name.trim() });
    await openSolution(copy.solution.id);
  }

  return (
    <FormDialog
      title={`Duplicate ${solution.name}`}
      description="The copy has the same design and groups, and a history of its own."
      action="Duplicate"
      ready={name.trim() !== ""}
      onSubmit={duplicate}
      onClose={onClose}
    >
      <TextField label="Name" value={name} onChange={setName} onFocus={({ target }) => target.select()} />
    </FormDialog>
  );
}

/** The formats of other tools. */
export type Foreign = Exclude<FileFormat, "toml">;

export function ExportDialog({ solution, format, onClose }: Props & { format: Foreign }): ReactElement {
  const shown = useWorkspace(({ groups }) => groups[solution.id]);
  const [group, setGroup] = useState(currentGroup(solution.groups, shown)?.name);
  const { help, ...words } = EXPORTS[format];

  async function save(): Promise<void> {
    const { name, text } = await call("solution.export", { solution: solution.id, format, group });
    const file = `${name}.${group}.${format}.json`;
    if (await saveFile(file, new Blob([text], { type: "application/json" }))) toast(`Exported ${file}`);
  }

  return (
    <FormDialog {...words} action="Export" onSubmit={save} onClose={onClose}>
      <Field label="Group" help={help}>
        {(control) => (
          <Select {...control} value={group} onChange={setGroup}>
            {solution.groups.map(({ name }) => (
              <option key={name} value={name}>
                {name}
              </option>
            ))}
          </Select>
        )}
      </Field>
    </FormDialog>
  );
}

const EXPORTS: Record<Foreign, { title: string; description: string; help: string }> = {
  definitions: {
    title: "Export RabbitMQ definitions",
    description:
      "The exchanges, queues, bindings and policies, as JSON that the broker's own import takes. It holds no users or passwords.",
    help: "The file has this group's virtual host, names and overrides.",
  },
  asyncapi: {
    title: "Export AsyncAPI",
    description: "An AsyncAPI 3 document with AMQP bindings, as JSON, for documentation and code generators.",
    help: "The channels have this group's names and virtual host.",
  },
};

type DeletedProps = { deleted: Solutions["deleted"]; onClose: () => void };

export function DeletedDialog({ deleted, onClose }: DeletedProps): ReactElement {
  const { busy, error, run } = useAction();
  return (
    <Dialog
      wide
      title="Deleted solutions"
      description="Each comes back with its history and its failed messages."
      onClose={onClose}
    >
      <div className="dialog-body">
        {error && <ErrorNotice error={error} />}
        <ul className="tally">
          {deleted.map(({ id, name, deleted_at, unresolved }) => (
            <li key={id} className="row">
              <div className="grow">
                <strong>{name}</strong>
                <p className="muted">
                  Deleted {moment(deleted_at)}
                  {unresolved > 0 && ` · ${counted(unresolved, "unresolved message")}`}
                </p>
              </div>
              <Button
                needs="solution.undelete"
                aria-label={`Restore ${name}`}
                disabled={busy}
                onClick={() => run(() => undeleteSolution(id).then(onClose))}
              >
                Restore
              </Button>
            </li>
          ))}
        </ul>
      </div>
      <footer>
        <Button onClick={onClose}>Close</Button>
      </footer>
    </Dialog>
  );
}
