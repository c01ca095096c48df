import { Copy, KeySquare, LogIn, Plus } from "lucide-react";
import { type ReactElement, useState } from "react";
import { call } from "../../api/client";
import type { NewToken, Token } from "../../api/generated";
import { refresh, useReading } from "../../api/readings";
import { useRights } from "../../api/rights";
import { Badge } from "../../components/Badge";
import { Button } from "../../components/Button";
import { FormDialog } from "../../components/Dialog";
import { Field, Input, Select, TextField } from "../../components/Field";
import { age, moment } from "../../components/format";
import { ErrorNotice, Notice } from "../../components/Notice";
import { copyText } from "../../components/Toasts";
import { useNow } from "../../components/time";

export function Tokens({ user }: { user: string }): ReactElement {
  const { data, error } = useReading("token.list", { user }, { every: 5000 });
  const own = useRights(({ account }) => account?.token?.id);
  const [isMaking, setMaking] = useState(false);
  const [made, setMade] = useState<NewToken>();
  const [doomed, setDoomed] = useState<Token>();
  const now = useNow();

  async function revoke({ id }: Token): Promise<void> {
    await call("token.revoke", { id });
    if (made?.id === id) setMade(undefined);
    await refresh("token.list");
  }

  function row(token: Token): ReactElement {
    const { id, kind, used_at, expires_at } = token;
    const Icon = kind === "api" ? KeySquare : LogIn;
    return (
      <li key={id} className="row">
        <Icon className="muted" />
        <div className="grow">
          <strong>{titleOf(token)}</strong>
          <p className="muted">
            {used_at === null ? "Never used" : `Used ${age(used_at, now)}`} ·{" "}
            {expires_at === null ? "holds until it is revoked" : `ends ${moment(expires_at)}`}
          </p>
        </div>
        {id === own ? (
          <Badge tone="accent">This one</Badge>
        ) : (
          <Button className="button plain small" onClick={() => setDoomed(token)}>
            Revoke…
          </Button>
        )}
      </li>
    );
  }

  return (
    <section className="team-section" aria-label="Tokens">
      <header>
        <div className="grow">
          <h3>API tokens and sign-ins</h3>
          <p className="muted">With a token, a script or a party acts as {user}, with the same roles.</p>
        </div>
        <Button icon={Plus} onClick={() => setMaking(true)}>
          New token…
        </Button>
      </header>
      {made && (
        <Notice tone="good" title="Copy the token now. It is not shown again.">
          <div className="row team-secret">
            <Input
              readOnly
              className="input mono"
              aria-label="New token"
              value={made.token}
              onChange={() => undefined}
              onFocus={({ target }) => target.select()}
            />
            <Button icon={Copy} onClick={() => copyText(made.token, "the token")}>
              Copy
            </Button>
          </div>
        </Notice>
      )}
      {error && <ErrorNotice error={error} />}
      {data && data.tokens.length > 0 && (
        <ul className="tally">
          {data.tokens.toSorted((a, b) => a.kind.localeCompare(b.kind) || b.id - a.id).map(row)}
        </ul>
      )}
      {isMaking && <NewTokenDialog user={user} onMade={setMade} onClose={() => setMaking(false)} />}
      {doomed && (
        <FormDialog
          danger
          title={`Revoke “${titleOf(doomed)}”?`}
          description="Whatever uses it is turned away from its next request. This cannot be undone."
          action="Revoke"
          onSubmit={() => revoke(doomed)}
          onClose={() => setDoomed(undefined)}
        />
      )}
    </section>
  );
}

function titleOf({ kind, name }: Token): string {
  return kind === "api" ? name : `Sign-in from ${name}`;
}

type NewProps = { user: string; onMade: (token: NewToken) => void; onClose: () => void };

function NewTokenDialog({ user, onMade, onClose }: NewProps): ReactElement {
  const [name, setName] = useState("");
  const [lifetime, setLifetime] = useState("90d");

  async function make(): Promise<void> {
    onMade(await call("token.create", { user, name, lifetime: lifetime || undefined }));
    await refresh("token.list");
  }

  return (
    <FormDialog
      title={`New API token of ${user}`}
      action="Create"
      ready={name.trim() !== ""}
      onSubmit={make}
      onClose={onClose}
    >
      <TextField label="What it is for" placeholder="Release pipeline" value={name} onChange={setName} />
      <Field label="Holds for">
        {(control) => (
          <Select {...control} value={lifetime} onChange={setLifetime}>
            <option value="7d">7 days</option>
            <option value="30d">30 days</option>
            <option value="90d">90 days</option>
            <option value="365d">A year</option>
            <option value="">Until it is revoked</option>
          </Select>
        )}
      </Field>
    </FormDialog>
  );
}
