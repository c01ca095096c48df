import { KeyRound, KeySquare, LogOut, ShieldCheck } from "lucide-react";
import { type ReactElement, useState } from "react";
import { signOut } from "../../api/account";
import { rolesIn, useMay, useRights } from "../../api/rights";
import { type Command, useCommands } from "../../components/commands";
import { FormDialog } from "../../components/Dialog";
import { counted } from "../../components/format";
import { Menu, MenuCommands, MenuSeparator } from "../../components/Menu";
import { Avatar } from "./Avatar";
import { MANAGE_USERS, showDialog } from "./dialogs";
import { rolesInWords } from "./roles";
import { useService } from "./service";

type Props = { countUnsaved: () => number };

/** The owner of a database has no account, and so no menu. */
export function AccountMenu({ countUnsaved }: Props): ReactElement | undefined {
  const { account, shown } = useRights();
  const service = useService();
  const mayManage = useMay("user.list");
  const [unsaved, setUnsaved] = useState(0);

  function leave(): Promise<void> | undefined {
    const drafts = countUnsaved();
    setUnsaved(drafts);
    return drafts === 0 ? signOut() : undefined;
  }

  const section = "Account";
  const own: Command[] = [
    { section, title: "Your roles", icon: ShieldCheck, run: () => showDialog("roles") },
    { section, title: "API tokens…", icon: KeySquare, run: () => showDialog("tokens") },
    { section, title: "Change your password…", icon: KeyRound, run: () => showDialog("password") },
  ];
  const out: Command = { section, title: "Sign out", icon: LogOut, run: leave };
  useCommands(account?.user ? [...own, out] : []);
  if (!account?.user) return undefined;

  const { name } = account;
  const roles = rolesInWords(rolesIn(account, shown));
  const where = roles === rolesInWords(account.roles) ? undefined : shown.group;
  const trigger = (
    <button type="button" className="button quiet account-button" aria-label={`Account: ${name}`}>
      <Avatar name={name} />
      <span className="truncate">{name}</span>
    </button>
  );
  return (
    <>
      <Menu align="end" trigger={trigger}>
        <div className="account-who">
          <Avatar name={name} />
          <div className="grow">
            <strong>{name}</strong> <span className="muted">on {service}</span>
            <p className="muted">{where ? `${roles} in ${where}` : roles}</p>
          </div>
        </div>
        <MenuSeparator />
        <MenuCommands groups={[own, mayManage ? [MANAGE_USERS] : [], [out]]} />
      </Menu>
      {unsaved > 0 && (
        <FormDialog
          danger
          title={`Sign out and discard ${counted(unsaved, "unsaved edit")}?`}
          description="Drafts of the design and of messages are kept only here, and signing out removes them."
          action="Sign out"
          onSubmit={signOut}
          onClose={() => setUnsaved(0)}
        />
      )}
    </>
  );
}
