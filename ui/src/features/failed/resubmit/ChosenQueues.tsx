import { Plus } from "lucide-react";
import type { ReactElement } from "react";
import { useQueues } from "../../../api/broker";
import type { Target } from "../../../api/client";
import { Button } from "../../../components/Button";
import { Few } from "../../../components/Few";
import { count } from "../../../components/format";
import { QueueField } from "./QueueField";

/** The candidates that are ticked, and what is in each box for another queue. */
export type Chosen = { ticked: string[]; typed?: string[] };

export function queuesOf({ ticked, typed = [] }: Chosen): string[] {
  return [...new Set([...ticked, ...typed])].filter((name) => name !== "");
}

type Props = { target: Target; candidates: string[]; chosen: Chosen; onChange: (chosen: Chosen) => void };

export function ChosenQueues({ target, candidates, chosen, onChange }: Props): ReactElement {
  const { ticked, typed = candidates.length > 0 ? [] : [""] } = chosen;
  const rows = new Map(useQueues(target).data?.queues.map((row) => [row.name, row]));
  const areParties = candidates.every((name) => rows.get(name)?.owner?.party);
  const toggle = (name: string): void =>
    onChange({
      ...chosen,
      ticked: ticked.includes(name) ? ticked.filter((other) => other !== name) : [...ticked, name],
    });

  return (
    <div className="chosen-queues">
      {candidates.length > 0 && (
        <fieldset>
          <legend>{areParties ? "Parties that should get it" : "Queues that should get it"}</legend>
          <Few label="queues" items={candidates} text={(name) => name}>
            {(name) => {
              const { owner, ready = null } = rows.get(name) ?? {};
              return (
                <li key={name}>
                  <label className="row">
                    <input type="checkbox" checked={ticked.includes(name)} onChange={() => toggle(name)} />
                    {owner?.party && <span>{owner.party}</span>}
                    <span className={`mono truncate grow ${owner?.party ? "muted" : ""}`}>{name}</span>
                    {ready !== null && <span className="muted">{count(ready)} waiting</span>}
                  </label>
                </li>
              );
            }}
          </Few>
        </fieldset>
      )}
      {typed.map((name, at) => (
        <QueueField
          // biome-ignore lint/suspicious/noArrayIndexKey: boxes are only ever added at the end
          key={at}
          target={target}
          label={at === 0 ? "Send to queue" : `And to queue ${at + 1}`}
          value={name}
          onChange={(text) => onChange({ ticked, typed: typed.with(at, text) })}
        />
      ))}
      {!typed.includes("") && (
        <Button
          className="button quiet small"
          icon={Plus}
          onClick={() => onChange({ ticked, typed: [...typed, ""] })}
        >
          Another queue
        </Button>
      )}
    </div>
  );
}
