import { type ReactElement, useState } from "react";
import { call, type Target } from "../../../api/client";
import type { Endpoint, Health, QueueRow } from "../../../api/generated";
import { isAlarm } from "../../../components/findings";
import { count } from "../../../components/format";
import { ShowMore } from "../../../components/ShowMore";
import { toastError } from "../../../components/Toasts";
import { PurgeDialog } from "../PurgeDialog";
import { EventLine } from "./Events";
import { eventKey } from "./endpoints";
import { FindingActions } from "./FindingActions";
import { FlowChain } from "./FlowChain";

type Props = { target: Target; guard: string | null; health: Health; onEndpoint: (it: Endpoint) => void };

const FIRST = { flow: 3, others: 5 };
const MORE = 20;

/** What is wrong now: back-pressure, then the rest. */
export function Findings({ target, guard, health, onEndpoint }: Props): ReactElement {
  const [limits, setLimits] = useState(FIRST);
  const [purging, setPurging] = useState<QueueRow | null>(null);
  const { findings, finding_count: total } = health;
  const flow = findings.filter((it) => it.flow).sort((a, b) => Number(isAlarm(b)) - Number(isAlarm(a)));
  const others = findings.filter((it) => !it.flow);

  function purge(queue: string): void {
    call("queues.show", { ...target, queue }).then((detail) => setPurging(detail.queue), toastError);
  }

  const more = (list: keyof typeof FIRST, length: number): ReactElement | false =>
    length > limits[list] && (
      <ShowMore
        hidden={length - limits[list]}
        step={MORE}
        onMore={() => setLimits({ ...limits, [list]: limits[list] + MORE })}
      />
    );

  return (
    <div className="findings" hidden={findings.length === 0}>
      {flow.length > 0 && (
        <section aria-label="Flow control">
          <h3>Flow control</h3>
          {flow.slice(0, limits.flow).map((finding) => (
            <FlowChain key={eventKey(finding)} finding={finding} onEndpoint={onEndpoint}>
              <FindingActions target={target} finding={finding} onPurge={purge} />
            </FlowChain>
          ))}
          {more("flow", flow.length)}
        </section>
      )}
      {others.length > 0 && (
        <section aria-label="Findings">
          <h3>{flow.length > 0 ? "Other findings" : "Findings"}</h3>
          <ul>
            {others.slice(0, limits.others).map((finding, index) => (
              <li key={eventKey(finding)}>
                <EventLine
                  event={finding}
                  withAdvice={finding.advice !== others[index - 1]?.advice}
                  onEndpoint={onEndpoint}
                >
                  <FindingActions target={target} finding={finding} onPurge={purge} brief />
                </EventLine>
              </li>
            ))}
          </ul>
          {more("others", others.length)}
        </section>
      )}
      {total > findings.length && (
        <p className="muted">
          These are the worst {count(findings.length)} of {count(total)} findings.
        </p>
      )}
      {purging && (
        <PurgeDialog target={target} guard={guard} queues={[purging]} onClose={() => setPurging(null)} />
      )}
    </div>
  );
}
