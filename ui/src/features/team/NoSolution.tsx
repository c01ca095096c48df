import { Boxes, UserLock } from "lucide-react";
import type { ReactElement } from "react";
import { useRights } from "../../api/rights";
import { EmptyState } from "../../components/State";

/** For a user who sees no solution and may add none. */
export function NoSolution(): ReactElement {
  const user = useRights(({ account }) => account?.user);
  return user?.grants.length ? (
    <EmptyState icon={Boxes} title="There is no solution for you yet">
      It appears here as soon as a designer adds one, or an administrator gives you a role in one.
    </EmptyState>
  ) : (
    <EmptyState icon={UserLock} tone="accent" title="You have no role yet">
      You are signed in as {user?.name}. Ask an administrator for a role, and what it lets you see appears
      here.
    </EmptyState>
  );
}
