import { Paperclip } from "lucide-react";
import { type ComponentProps, type ReactElement, useRef } from "react";
import { Button } from "../Button";

type Props = ComponentProps<typeof Button> & { onFile: (file: File) => unknown };

export function BodyFileButton({ onFile, ...button }: Props): ReactElement {
  const picker = useRef<HTMLInputElement>(null);
  return (
    <>
      <Button {...button} icon={Paperclip} onClick={() => picker.current?.click()}>
        From a file
      </Button>
      <input
        hidden
        type="file"
        aria-label="Body file"
        ref={picker}
        onChange={({ target }) => {
          const file = target.files?.[0];
          // Emptied, it reports the same file again after that has changed.
          target.value = "";
          if (file) onFile(file);
        }}
      />
    </>
  );
}
