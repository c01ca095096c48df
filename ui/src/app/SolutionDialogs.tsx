import { type ReactElement, useState } from "react";
import { useAction } from "../api/action";
import { call } from "../api/client";
import type { SolutionSummary, Solutions } from "../api/generated";
import { Button } from "../components/Button";
import { Dialog, FormDialog } from "../components/Dialog";
import { TextField } from "../components/Field";
import { counted, moment } from "../components/format";
import { ErrorNotice } from "../components/Notice";
import { applyEdit } from "../features/design/editor";
import { openSolution, undeleteSolution } from "./solutions";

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
