import { Dialog as Base } from "@base-ui/react/dialog";
import { type ReactElement, type ReactNode, useRef } from "react";
import { useAction } from "../api/action";
import { Button } from "./Button";
import { ErrorNotice } from "./Notice";
import { Needing, type Needs } from "./rights";

type Props = {
  title: string;
  description?: ReactNode;
  wide?: boolean;
  /** Takes most of the window, for a table or an editor. */
  broad?: boolean;
  onClose: () => void;
  children: ReactNode;
};

/** Open for as long as it is rendered. The focus starts on a control marked `data-first`, or else the first. */
export function Dialog({ title, description, wide, broad, onClose, children }: Props): ReactElement {
  const popup = useRef<HTMLDivElement>(null);
  return (
    <Base.Root open disablePointerDismissal onOpenChange={onClose}>
      <Base.Portal>
        <Base.Backdrop className="backdrop" />
        <Base.Popup
          ref={popup}
          initialFocus={() => popup.current?.querySelector<HTMLElement>("[data-first]") ?? true}
          className={broad ? "dialog broad" : wide ? "dialog wide" : "dialog"}
        >
          <header>
            <Base.Title>{title}</Base.Title>
            {description && <Base.Description>{description}</Base.Description>}
          </header>
          <Needing value={null}>{children}</Needing>
        </Base.Popup>
      </Base.Portal>
    </Base.Root>
  );
}

export type FormProps = Omit<Props, "children"> &
  Needs & {
    action: string;
    danger?: boolean;
    ready?: boolean;
    /** What the button that closes the dialog says. */
    dismiss?: string;
    /** Stands at the start of the footer. */
    aside?: ReactNode;
    /** The dialog closes when this succeeds, and shows the error when it does not. */
    onSubmit: () => Promise<unknown> | undefined;
    children?: ReactNode;
  };

export function FormDialog({
  action,
  danger,
  ready = true,
  dismiss = "Cancel",
  aside,
  needs,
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
          // React passes events up through a portal, to a form that the dialog was opened from.
          event.stopPropagation();
          void run(async () => {
            await onSubmit();
            dialog.onClose();
          });
        }}
      >
        <div className="dialog-body">{children}</div>
        {error && <ErrorNotice error={error} />}
        <footer>
          {aside && <div className="row grow">{aside}</div>}
          <Button onClick={dialog.onClose}>{dismiss}</Button>
          <Button
            type="submit"
            needs={needs}
            tone={danger ? "danger" : "primary"}
            busy={busy}
            disabled={!ready}
          >
            {action}
          </Button>
        </footer>
      </form>
    </Dialog>
  );
}
