import {
  ChevronDown,
  CornerUpRight,
  FileUp,
  History,
  Hourglass,
  type LucideIcon,
  ScrollText,
} from "lucide-react";
import { type ReactElement, useState } from "react";
import type { Target } from "../../api/client";
import { Button } from "../../components/Button";
import { type Command, useCommands } from "../../components/commands";
import { Menu, MenuCommands } from "../../components/Menu";
import { JobsDialog } from "./resubmit/JobsDialog";
import { RedirectsDialog } from "./resubmit/RedirectsDialog";
import { AuditDialog } from "./tidy/AuditDialog";
import { ImportDialog } from "./tidy/ImportDialog";
import { RetentionDialog } from "./tidy/RetentionDialog";
import type { Marking } from "./tidy/useMarking";

type Props = { target: Target; guard: string | null; marking: Marking; onOpenMessage: (id: number) => void };
type Place = "jobs" | "redirects" | "audit" | "retention" | "import";

/** What concerns the group, and no message in particular. */
export function MoreMenu({ target, guard, marking, onOpenMessage: open }: Props): ReactElement {
  const [place, setPlace] = useState<Place | null>(null);
  const onClose = (): void => setPlace(null);
  const to = (place: Place, title: string, icon: LucideIcon): Command => ({
    section: "Failed",
    title,
    icon,
    run: () => setPlace(place),
  });
  const groups: Command[][] = [
    [to("jobs", "Past resubmits", History), to("audit", "Audit trail", ScrollText)],
    [to("redirects", "Redirects…", CornerUpRight), to("retention", "Retention…", Hourglass)],
    [{ ...to("import", "Import failed messages…", FileUp), needs: "failed.import" }],
  ];
  useCommands(groups.flat());

  function onOpenMessage(id: number): void {
    onClose();
    open(id);
  }

  return (
    <>
      <Menu
        align="end"
        trigger={
          <Button tone="quiet">
            History and settings
            <ChevronDown />
          </Button>
        }
      >
        <MenuCommands groups={groups} />
      </Menu>
      {place === "jobs" && <JobsDialog {...{ target, guard, onOpenMessage, onClose }} />}
      {place === "audit" && <AuditDialog {...{ target, marking, onOpenMessage, onClose }} />}
      {place === "redirects" && <RedirectsDialog {...{ target, onClose }} />}
      {place === "retention" && <RetentionDialog {...{ target, guard, onClose }} />}
      {place === "import" && <ImportDialog {...{ target, onClose }} />}
    </>
  );
}
