import { UserPlus, Users } from "lucide-react";
import { type ReactElement, useState } from "react";
import type { User } from "../../api/generated";
import { useReading } from "../../api/readings";
import { Badge } from "../../components/Badge";
import { Button } from "../../components/Button";
import { Dialog } from "../../components/Dialog";
import { Input } from "../../components/Field";
import { Segmented } from "../../components/Segmented";
import { EmptyState, ErrorState, LoadingState } from "../../components/State";
import { AccessLog } from "./AccessLog";
import { AddUserDialog } from "./AddUserDialog";
import { Avatar } from "./Avatar";
import { rolesInWords } from "./roles";
import { UserPane } from "./UserPane";

type Tab = "users" | "log";

const TABS: Array<{ value: Tab; label: string }> = [
  { value: "users", label: "Users" },
  { value: "log", label: "Access log" },
];

export function UsersDialog({ onClose }: { onClose: () => void }): ReactElement {
  const { data, error, retry } = useReading("user.list", {}, { every: 5000 });
  const [tab, setTab] = useState<Tab>("users");
  const [chosen, choose] = useState<string>();
  const [sought, setSought] = useState("");
  const [isAdding, setAdding] = useState(false);
  const users = data?.users ?? [];
  const user = users.find(({ name }) => name === chosen) ?? users[0];
  const matches = ({ name, email }: User): boolean =>
    `${name} ${email ?? ""}`.toLowerCase().includes(sought.trim().toLowerCase());

  function body(): ReactElement {
    if (tab === "log") return <AccessLog />;
    if (!data)
      return error ? (
        <ErrorState error={error} onRetry={retry} />
      ) : (
        <LoadingState>Reading users</LoadingState>
      );
    if (!user) {
      const add = (
        <Button tone="primary" icon={UserPlus} onClick={() => setAdding(true)}>
          Add the first administrator…
        </Button>
      );
      return (
        <EmptyState icon={Users} tone="accent" title="Share this Harebell with a team" actions={add}>
          Once there are users, <span className="mono">harebell serve</span> on this data folder asks everyone
          to sign in, and holds each to their roles.
        </EmptyState>
      );
    }
    return (
      <div className="team-users">
        <nav aria-label="Users">
          <Input aria-label="Find a user" placeholder="Find a user" value={sought} onChange={setSought} />
          <ul>
            {users.filter(matches).map(({ name, grants, disabled }) => (
              <li key={name}>
                <button type="button" aria-current={name === user.name} onClick={() => choose(name)}>
                  <Avatar name={name} />
                  <span className="grow">
                    <strong className="truncate">{name}</strong>
                    <span className="truncate muted">{rolesInWords(grants.map(({ role }) => role))}</span>
                  </span>
                  {disabled && <Badge>Disabled</Badge>}
                </button>
              </li>
            ))}
          </ul>
        </nav>
        <UserPane key={user.name} user={user} />
      </div>
    );
  }

  return (
    <Dialog broad title="Users and access" onClose={onClose}>
      <div className="team-bar">
        <Segmented label="Part of Users and access" value={tab} options={TABS} onChange={setTab} />
        {tab === "users" && user && (
          <Button icon={UserPlus} onClick={() => setAdding(true)}>
            Add a user…
          </Button>
        )}
      </div>
      {body()}
      <footer>
        <Button onClick={onClose}>Close</Button>
      </footer>
      {isAdding && <AddUserDialog isFirst={!user} onAdded={choose} onClose={() => setAdding(false)} />}
    </Dialog>
  );
}
