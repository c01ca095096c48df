import type { ReactElement } from "react";
import type { ClusterView } from "../../../api/generated";
import { ConfirmDialog } from "../../../components/ConfirmDialog";
import { counted } from "../../../components/format";
import { Notice } from "../../../components/Notice";
import { isAutomatic, summary } from "./steps";

type Props = {
  view: ClusterView;
  guard: string | null;
  onConfirm: (confirm: string | undefined) => undefined;
  onClose: () => void;
};

export function ApplyDialog({ view, ...dialog }: Props): ReactElement {
  const steps = view.steps.filter(isAutomatic);
  const left = view.steps.length - steps.length;
  const node = view.retirement?.node;
  return (
    <ConfirmDialog
      {...dialog}
      wide
      title={node ? `Move everything off ${node}?` : `Even out the cluster of ${view.group}?`}
      description={
        node ? "Senders go on meanwhile, and the node is left running." : "Senders go on meanwhile."
      }
      action={`Apply ${counted(steps.length, "step")}`}
    >
      <ul className="cluster-points" aria-label="What will be done">
        {[...new Set(steps.map(({ action }) => action))].map((action) => (
          <li key={action}>
            {summary(
              action,
              steps.filter((step) => step.action === action),
            )}
          </li>
        ))}
        {left > 0 && <li>Leaves {counted(left, "step")} to you, or for later.</li>}
      </ul>
      {view.warnings.map((warning) => (
        <Notice key={warning} tone="warning" title={warning} />
      ))}
    </ConfirmDialog>
  );
}
