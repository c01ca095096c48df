import { KeyRound, Mail, Trash2, UserCheck, UserX } from "lucide-react";
import { type ReactElement, useState } from "react";
import { useAction } from "../../api/action";
import { call } from "../../api/client";
import type { ChangeUser, Grant, User } from "../../api/generated";
import { refresh } from "../../api/readings";
import { useRights } from "../../api/rights";
import { Badge } from "../../components/Badge";
import { Button, IconButton } from "../../components/Button";
import { FormDialog } from "../../components/Dialog";
import { TextField } from "../../components/Field";
import { moment } from "../../components/format";
import { ErrorNotice } from "../../components/Notice";
import { SetPasswordDialog } from "./Passwords";
import { RoleTable } from "./RoleTable";
import { Tokens } from "./Tokens";

export function UserPane({ user }: { user: User }): ReactElement {
  const { name, email, disabled, has_password, grants, created_at } = user;
  const isSelf = useRights(({ account }) => account?.user?.name === name);
  const [dialog, setDialog] = useState<"password" | "email" | "remove" | { resign: Grant }>();
  const [typed, setTyped] = useState("");
  const { error, run } = useAction();
  const onClose = (): void => setDialog(undefined);

  async function change(part: Omit<ChangeUser, "name">): Promise<void> {
    await call("user.change", { name, ...part });
    // First, as the list may no longer be theirs to read.
    if (isSelf) await refresh("account.get");
    await refresh("user.list");
  }

  function turn(grant: Grant, on: boolean): void {
    if (isSelf && !on && grant.role === "administrator" && grant.solution === null)
      setDialog({ resign: grant });
    else void run(() => change(on ? { grant: [grant] } : { revoke: [grant] }));
  }

  function editEmail(): void {
    setTyped(email ?? "");
    setDialog("email");
  }

  return (
    <section className="team-user" aria-label={`User ${name}`}>
      <header className="row">
        <div className="grow">
          <div className="row">
            <h3 className="truncate">{name}</h3>
            {isSelf && <Badge tone="accent">You</Badge>}
            {disabled && <Badge tone="warning">Disabled</Badge>}
            {!has_password && <Badge>API tokens only</Badge>}
          </div>
          <p className="muted truncate">
            {email ?? "No e-mail address"} · added {moment(created_at)}
          </p>
        </div>
        <Button icon={Mail} onClick={editEmail}>
          E-mail…
        </Button>
        <Button icon={KeyRound} onClick={() => setDialog("password")}>
          Set password…
        </Button>
        {!isSelf && (
          <>
            <Button
              icon={disabled ? UserCheck : UserX}
              title={disabled ? undefined : "Turns away their password and tokens, and keeps their roles"}
              onClick={() => run(() => change({ disabled: !disabled }))}
            >
              {disabled ? "Enable" : "Disable"}
            </Button>
            <IconButton icon={Trash2} label={`Remove ${name}…`} onClick={() => setDialog("remove")} />
          </>
        )}
      </header>
      {error && <ErrorNotice error={error} />}
      <RoleTable grants={grants} onChange={turn} />
      <Tokens user={name} />
      {dialog === "password" && <SetPasswordDialog name={name} onClose={onClose} />}
      {dialog === "email" && (
        <FormDialog
          title={`E-mail of ${name}`}
          action="Save"
          onSubmit={() => change({ email: typed })}
          onClose={onClose}
        >
          <TextField
            label="Address"
            help="For the alerts that they subscribe to. Empty removes it."
            value={typed}
            onChange={setTyped}
          />
        </FormDialog>
      )}
      {dialog === "remove" && (
        <FormDialog
          danger
          title={`Remove ${name}?`}
          description="Their roles, tokens, subscriptions and private rules go for good. The audit trail keeps the name."
          action="Remove"
          onSubmit={() => call("user.remove", { name }).then(() => refresh("user.list"))}
          onClose={onClose}
        />
      )}
      {typeof dialog === "object" && (
        <FormDialog
          danger
          title="Stop being an administrator?"
          description="Only another administrator can give the role back."
          action="Give it up"
          onSubmit={() => change({ revoke: [dialog.resign] })}
          onClose={onClose}
        />
      )}
    </section>
  );
}
