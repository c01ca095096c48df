import { Copy, Ellipsis, Pencil, TextCursorInput, Trash2 } from "lucide-react";
import { type ReactElement, type ReactNode, useState } from "react";
import type { Edit } from "../../api/generated";
import { IconButton } from "../../components/Button";
import { FormDialog } from "../../components/Dialog";
import { TextField } from "../../components/Field";
import { Menu, MenuItem, MenuSeparator } from "../../components/Menu";
import { toastError } from "../../components/Toasts";
import type { Form } from "./desk";
import type { Editor } from "./editing";

type Props = {
  editor: Editor;
  element: { kind: Form["kind"]; name: string };
  onEdit: () => void;
  children?: ReactNode;
};

/** What can be done to a rule or a channel. Each can be undone, so none asks first. */
export function ElementMenu({ editor, element, onEdit, children }: Props): ReactElement {
  const [name, setName] = useState<string | null>(null);
  const apply = (edit: Edit): Promise<unknown> => editor.apply(edit, { announce: true });
  return (
    <>
      <Menu
        align="end"
        trigger={<IconButton needs="design" icon={Ellipsis} label={`More for ${element.name}`} />}
      >
        <MenuItem needs={element.kind === "channel" ? "channel.check" : null} icon={Pencil} onClick={onEdit}>
          Edit…
        </MenuItem>
        <MenuItem icon={TextCursorInput} onClick={() => setName(element.name)}>
          Rename…
        </MenuItem>
        <MenuItem
          icon={Copy}
          onClick={() => apply({ type: "duplicate", elements: [element] }).catch(toastError)}
        >
          Duplicate
        </MenuItem>
        {children}
        <MenuSeparator />
        <MenuItem icon={Trash2} onClick={() => apply({ type: "remove", element }).catch(toastError)}>
          Remove
        </MenuItem>
      </Menu>
      {name !== null && (
        <FormDialog
          title={`Rename ${element.name}`}
          action="Rename"
          ready={name.trim() !== "" && name.trim() !== element.name}
          onSubmit={() => apply({ type: "rename", element, to: name.trim() })}
          onClose={() => setName(null)}
        >
          <TextField label="Name" value={name} onChange={setName} onFocus={({ target }) => target.select()} />
        </FormDialog>
      )}
    </>
  );
}
