import { type ReactElement, useState } from "react";
import type { Retirement, Stake } from "../../../api/generated";
import { Badge, type Tone } from "../../../components/Badge";
import { count } from "../../../components/format";
import { ShowMore } from "../../../components/ShowMore";

const STEP = 50;

const STAKES: Record<Stake, [Tone, string]> = {
  only_copy: ["bad", "Its only copy"],
  majority: ["warning", "Its majority"],
  replica: ["neutral", "One replica"],
  exclusive: ["neutral", "Ends with its connection"],
};

/** What is on a node that is to be retired. */
export function Residents({ queues, clients }: Retirement): ReactElement {
  return (
    <>
      <Listing
        heading="Queues on the node"
        titles={["Queue", "Virtual host", "Type", "Whose", "At stake", "Messages"]}
        rows={queues}
      >
        {({ vhost, name, type, ours, stake, messages }) => (
          <tr key={`${vhost}\n${name}`}>
            <td className="mono">{name}</td>
            <td>{vhost}</td>
            <td>{type}</td>
            <td>{ours ? "This solution's" : "Someone else's"}</td>
            <td>
              <Badge tone={STAKES[stake][0]}>{STAKES[stake][1]}</Badge>
            </td>
            <td className="figure">{count(messages)}</td>
          </tr>
        )}
      </Listing>
      <Listing
        heading="Clients of the node"
        titles={["Client", "Kind", "Host", "Connections"]}
        rows={clients}
      >
        {({ name, host, is_party, connections }) => (
          <tr key={`${is_party}\n${name}\n${host}`}>
            <td>{name}</td>
            <td>{is_party ? "Party" : "Other"}</td>
            <td>{host}</td>
            <td className="figure">{count(connections)}</td>
          </tr>
        )}
      </Listing>
    </>
  );
}

type Props<Row> = { heading: string; titles: string[]; rows: Row[]; children: (row: Row) => ReactElement };

/** The last column holds a number. */
function Listing<Row>({ heading, titles, rows, children }: Props<Row>): ReactElement | undefined {
  const [limit, setLimit] = useState(STEP);
  if (rows.length === 0) return undefined;
  return (
    <section aria-label={heading}>
      <header className="row">
        <h3>{heading}</h3>
        <span className="muted">{count(rows.length)}</span>
      </header>
      <div className="cluster-card">
        <table aria-label={heading}>
          <thead>
            <tr>
              {titles.map((title) => (
                <th key={title} className={title === titles.at(-1) ? "figure" : undefined}>
                  {title}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>{rows.slice(0, limit).map(children)}</tbody>
        </table>
      </div>
      {rows.length > limit && (
        <ShowMore hidden={rows.length - limit} step={STEP} onMore={() => setLimit(limit + STEP)} />
      )}
    </section>
  );
}
