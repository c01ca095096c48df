import { Dialog as Base } from "@base-ui/react/dialog";
import type { ReactElement, ReactNode } from "react";
import { useAction } from "../api/action";
import { Button } from "./Button";
import { ErrorNotice } from "./Notice";

type Props = {
  title: string;
  description?: ReactNode;
  wide?: boolean;
  onClose: () => void;
  children: ReactNode;
};

/** Open for as long as it is rendered. */
export function Dialog({ title, description, wide, onClose, children }: Props): ReactElement {
  return (
    <Base.Root open disablePointerDismissal onOpenChange={onClose}>
      <Base.Portal>
        <Base.Backdrop className="backdrop" />
        <Base.Popup className={wide ? "dialog wide" : "dialog"}>
          <header>
            <Base.Title>{title}</Base.Title>
            {description && <Base.Description>{description}</Base.Description>}
          </header>
          {children}
        </Base.Popup>
      </Base.Portal>
    </Base.Root>
  );
}

export type FormProps = Omit<Props, "children"> & {
  action: string;
  danger?: boolean;
  ready?: boolean;
  /** The dialog closes when this succeeds, and shows the error when it does not. */
  onSubmit: () => Promise<unknown> | undefined;
  children?: ReactNode;
};

export function FormDialog({
  action,
  danger,
  ready = true,
  onSubmit,
  children,
  ...dialog
}: FormProps): ReactElement {
  const { busy, error, run, clear } = useAction();
  return (
    <Dialog {...dialog}>
      <form
        onInput={clear}
        onSubmit={(event) => {
          event.preventDefault();
          void run(async () => {
            await onSubmit();
            dialog.onClose();
          });
        }}
      >
        <div className="dialog-body">{children}</div>
        {error && <ErrorNotice error={error} />}
        <footer>
          <Button onClick={dialog.onClose}>Cancel</Button>
          <Button type="submit" tone={danger ? "danger" : "primary"} busy={busy} disabled={!ready}>
            {action}
          </Button>
        </footer>
      </form>
    </Dialog>
  );
}
