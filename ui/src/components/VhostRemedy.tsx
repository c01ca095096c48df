import { Plus } from "lucide-react";
import { type ReactElement, useState } from "react";
import { refreshBroker } from "../api/broker";
import { call, type Target } from "../api/client";
import { useReading } from "../api/readings";
import { Button } from "./Button";
import { ConfirmDialog } from "./ConfirmDialog";
import { toast } from "./Toasts";

/** Offers to create a group's missing vhost, to a user who may. */
export function VhostRemedy({ target }: { target: Target }): ReactElement | undefined {
  const offer = useReading("vhost.offer", target, { every: 15_000 }).data;
  const solution = useReading("solution.list", {}).data?.solutions.find(({ id }) => id === target.solution);
  const group = solution?.groups.find(({ name }) => name === target.group);
  const [asking, setAsking] = useState(false);
  if (!offer?.may_create || !group) return undefined;
  const { vhost } = offer;

  async function create(confirm: string | undefined): Promise<void> {
    await call("vhost.create", { ...target, confirm });
    toast(`Created the virtual host ${vhost}`);
    await refreshBroker();
  }

  return (
    <>
      <Button needs="vhost.create" tone="primary" icon={Plus} onClick={() => setAsking(true)}>
        Create the virtual host…
      </Button>
      {asking && (
        <ConfirmDialog
          title={`Create the virtual host “${vhost}”?`}
          description={`It is made empty on the broker of ${group.name}, and the group's user gets every right in it. If the name is a mistake, correct it in the group's settings.`}
          action="Create"
          guard={group.protected ? group.name : null}
          onConfirm={create}
          onClose={() => setAsking(false)}
        />
      )}
    </>
  );
}
