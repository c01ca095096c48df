import { Users } from "lucide-react";
import type { ReactElement } from "react";
import { create } from "zustand";
import { useMay, useRights } from "../../api/rights";
import { Button } from "../../components/Button";
import { type Command, useCommands } from "../../components/commands";
import { Dialog } from "../../components/Dialog";
import { ChangePasswordDialog } from "./Passwords";
import { RoleTable } from "./RoleTable";
import { Tokens } from "./Tokens";
import { UsersDialog } from "./UsersDialog";

type Which = "roles" | "password" | "tokens" | "users";

const useOpen = create<{ which?: Which }>(() => ({}));

export function showDialog(which?: Which): void {
  useOpen.setState({ which });
}

export const MANAGE_USERS: Command = {
  section: "Application",
  title: "Users and access…",
  icon: Users,
  needs: "user.list",
  run: () => showDialog("users"),
};

/** Rendered once, and opened by `showDialog`. */
export function TeamDialogs(): ReactElement | undefined {
  const { which } = useOpen();
  const user = useRights(({ account }) => account?.user);
  const mayManage = useMay("user.list");
  useCommands([MANAGE_USERS]);
  const onClose = (): void => showDialog();
  const footer = (
    <footer>
      <Button onClick={onClose}>Close</Button>
    </footer>
  );

  if (which === "users" && mayManage) return <UsersDialog onClose={onClose} />;
  if (!user) return undefined;
  switch (which) {
    case "password":
      return <ChangePasswordDialog onClose={onClose} />;
    case "roles":
      return (
        <Dialog title="Your roles" description="An administrator grants them." onClose={onClose}>
          <div className="dialog-body team-own">
            <RoleTable grants={user.grants} />
          </div>
          {footer}
        </Dialog>
      );
    case "tokens":
      return (
        <Dialog title="Your tokens" onClose={onClose}>
          <div className="dialog-body team-own">
            <Tokens user={user.name} />
          </div>
          {footer}
        </Dialog>
      );
  }
}
