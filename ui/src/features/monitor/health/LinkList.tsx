import type { ReactElement } from "react";
import type { LinkRow } from "../../../api/generated";
import { Badge } from "../../../components/Badge";
import { count, rate } from "../../../components/format";
import { useJumps } from "../../../components/jumps";
import { LinkBadge } from "../../../components/LinkBadge";

/** The links that leave the group, with a row for each root topic. */
export function LinkList({ links }: { links: LinkRow[] }): ReactElement {
  const { showFigures } = useJumps();
  return (
    <div className="link-list">
      <table aria-label="Links">
        <thead>
          <tr>
            <th>Link</th>
            <th>Topic</th>
            <th>To</th>
            <th>State</th>
            <th className="figure">Waiting</th>
            <th className="figure">Forwarded</th>
            <th>Server</th>
          </tr>
        </thead>
        <tbody>
          {links.map((row) => (
            <tr key={row.queue}>
              <td>
                <button
                  type="button"
                  className="health-link"
                  title="Show the figures of its queue"
                  disabled={row.state === "not_deployed"}
                  onClick={() => showFigures("queue", row.queue)}
                >
                  {row.link}
                </button>{" "}
                {row.retired && (
                  <Badge title="The design no longer has it. It forwards what is left.">Retired</Badge>
                )}
              </td>
              <td>{row.topic}</td>
              <td>{row.to}</td>
              <td>
                <LinkBadge {...row} />
              </td>
              <td className="figure">{count(row.waiting)}</td>
              <td className="figure">{rate(row.rate)}</td>
              <td className="muted">{row.server}</td>
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
