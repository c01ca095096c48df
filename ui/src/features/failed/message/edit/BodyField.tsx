import { WandSparkles } from "lucide-react";
import { type ReactElement, useMemo } from "react";
import type { Body, Compression } from "../../../../api/generated";
import { Button } from "../../../../components/Button";
import { BodyEditor } from "../../../../components/message/BodyEditor";
import { BodyFileButton } from "../../../../components/message/BodyFileButton";
import { Segmented } from "../../../../components/Segmented";
import { toastError } from "../../../../components/Toasts";
import { bodyOf } from "../bytes";
import { jsonProblem, layOut, syntaxOf } from "../layout";
import { type Form, formsOf, type Typed, typedOf } from "./draft";

type Props = {
  typed: Typed;
  /** What the text stands for. Null while it is not hex or base64. */
  body: Body | null;
  contentType: string;
  compression: Compression | undefined;
  onChange: (typed: Typed) => void;
};

const FORMS: Record<Form, string> = { text: "Text", hex: "Hex", base64: "Base64" };

export function BodyField({ typed, body, contentType, compression, onChange }: Props): ReactElement {
  const { form, text } = typed;
  const syntax = body && form === "text" ? syntaxOf(body, contentType) : null;
  const problem = useMemo(() => (syntax === "json" ? jsonProblem(text) : null), [syntax, text]);
  const forms = new Set([...(body ? formsOf(body) : []), form]);

  async function load(file: File): Promise<void> {
    onChange(typedOf(bodyOf(new Uint8Array(await file.arrayBuffer()))));
  }

  return (
    <>
      <div className="part-tools">
        <Segmented<Form>
          label="Edit the body as"
          value={form}
          options={[...forms].map((value) => ({ value, label: FORMS[value] }))}
          onChange={(next) => body && onChange(typedOf(body, next))}
        />
        <span className="muted grow truncate">{compression && `Sent as ${compression} again`}</span>
        {syntax === "json" && (
          <Button
            className="button quiet small"
            icon={WandSparkles}
            title="Changes only white space"
            disabled={problem !== null}
            onClick={() => onChange({ form, text: layOut(text, syntax) ?? text })}
          >
            Format
          </Button>
        )}
        <BodyFileButton className="button quiet small" onFile={(file) => load(file).catch(toastError)} />
      </div>
      <BodyEditor
        autoFocus
        label="Body to send"
        readOnly={false}
        body={{ encoding: "text", data: text }}
        contentType={syntax ?? undefined}
        onChange={(next) => onChange({ form, text: next })}
      />
      {problem && <p className="part-foot text-warning">Not valid JSON: {problem}</p>}
      {!body && (
        <p className="part-foot text-warning" role="alert">
          {form === "hex" ? "Write two hex digits for each byte." : "This is not base64."}
        </p>
      )}
    </>
  );
}
