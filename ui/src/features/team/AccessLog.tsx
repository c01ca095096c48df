import { ScrollText } from "lucide-react";
import { type ReactElement, useState } from "react";
import { useReading } from "../../api/readings";
import { Button } from "../../components/Button";
import { moment } from "../../components/format";
import { EmptyState, ErrorState, LoadingState } from "../../components/State";

const PAGE = 100;

export function AccessLog(): ReactElement {
  const [turns, setTurns] = useState<number[]>([]);
  const { data, error, retry } = useReading(
    "user.log",
    { before: turns.at(-1), limit: PAGE + 1 },
    { every: 5000 },
  );
  if (!data)
    return error ? (
      <ErrorState error={error} onRetry={retry} />
    ) : (
      <LoadingState>Reading the log</LoadingState>
    );
  if (data.entries.length === 0) {
    return (
      <EmptyState icon={ScrollText} title="Nothing is logged yet">
        Sign-ins, wrong passwords, and changes to users and tokens are listed here.
      </EmptyState>
    );
  }

  const entries = data.entries.slice(0, PAGE);
  const oldest = data.entries[PAGE] && entries.at(-1);
  return (
    <div className="dialog-body" key={turns.length}>
      <table className="team-log" aria-label="Access log">
        <thead>
          <tr>
            <th>When</th>
            <th>Who</th>
            <th>What</th>
          </tr>
        </thead>
        <tbody>
          {entries.map(({ id, at, author, detail }) => (
            <tr key={id}>
              <td className="muted">{moment(at)}</td>
              <td>{author}</td>
              <td>{detail}</td>
            </tr>
          ))}
        </tbody>
      </table>
      <div className="row">
        {turns.length > 0 && <Button onClick={() => setTurns(turns.slice(0, -1))}>Newer</Button>}
        {oldest && <Button onClick={() => setTurns([...turns, oldest.id])}>Older</Button>}
      </div>
    </div>
  );
}
