import { type ReactElement, useState } from "react";
import type { Target } from "../../../api/client";
import type { Adopted, Plain } from "../../../api/generated";
import { useReading } from "../../../api/readings";
import { ChangeList } from "../../../components/ChangeList";
import { FormDialog } from "../../../components/Dialog";
import { count, counted } from "../../../components/format";
import { LeftOutList } from "../../../components/LeftOutList";
import { ErrorNotice, Notice } from "../../../components/Notice";
import { LoadingState, Remedy } from "../../../components/State";
import { adopt, useEditor } from "../editor";
import { KIND_NAMES } from "../icons";
import { showMode } from "../modes";
import type { Named } from "../selection";

type Props = { target: Target; only: Named[] | undefined; onClose: () => void };

export function AdoptDialog({ target, only, onClose }: Props): ReactElement {
  // An answer that was kept from an earlier opening would be of another broker than today's.
  const [version] = useState(Date.now);
  const { data, error, retry } = useReading("estate.adopt", { ...target, only, dry_run: true }, { version });
  const what = !only ? "the vhost" : only.length === 1 ? only[0]?.name : counted(only.length, "object");

  async function save(): Promise<void> {
    await adopt(target, only);
    if (!only) showMode(target.solution, "objects");
  }

  return (
    <FormDialog
      wide
      title={`Adopt ${what} from ${target.group}`}
      description={
        only
          ? "It joins the solution as it is, with its bindings to what the solution lists. The broker is not changed."
          : "Its exchanges, queues, bindings and policies become the solution's, as they are. The broker is not changed."
      }
      action="Adopt"
      ready={data !== undefined && data.added + data.changes.length > 0}
      onSubmit={save}
      onClose={onClose}
    >
      {data && <Preview {...data} />}
      {error && (
        <ErrorNotice error={error} actions={<Remedy error={error} target={target} onRetry={retry} />} />
      )}
      {!data && !error && <LoadingState>Comparing the broker with the solution</LoadingState>}
    </FormDialog>
  );
}

const LISTS = [
  ["exchange", "exchanges"],
  ["queue", "queues"],
  ["binding", "bindings"],
  ["policy", "policies"],
] as const satisfies Array<[Named["kind"], keyof Plain]>;

function Preview({ design, added, changes, left_out }: Adopted): ReactElement {
  const [before, after] = [useEditor().design.solution.plain, design.solution.plain];
  return (
    <div className="adoption">
      {added + changes.length === 0 ? (
        <Notice tone="good" title="There is nothing to adopt">
          <p>The solution already lists all that it can take from this vhost.</p>
        </Notice>
      ) : (
        <section aria-label="Added">
          <h3>{added > 0 ? `Adds ${counted(added, "object")}` : "Adds nothing"}</h3>
          <dl className="object-counts">
            {LISTS.map(([kind, list]) => (
              <div key={kind}>
                <dt>{KIND_NAMES[kind].many}</dt>
                <dd>
                  {before[list].length > 0 && before[list].length !== after[list].length && (
                    <span className="muted">{count(before[list].length)} → </span>
                  )}
                  {count(after[list].length)}
                </dd>
              </div>
            ))}
          </dl>
        </section>
      )}
      {changes.length > 0 && (
        <section aria-label="Changed or forgotten">
          <h3>Changed or forgotten, to match the broker</h3>
          <ChangeList changes={changes} />
        </section>
      )}
      {left_out.length > 0 && <LeftOutList items={left_out} />}
    </div>
  );
}
