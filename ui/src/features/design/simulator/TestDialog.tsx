import { type ReactElement, useState } from "react";
import type { RoutingTest } from "../../../api/generated";
import { FormDialog } from "../../../components/Dialog";
import { TextField } from "../../../components/Field";
import { Notice } from "../../../components/Notice";
import { toast } from "../../../components/Toasts";
import { same } from "../drafts/store";
import { useEditor } from "../editor";
import { named } from "../inspector/lookup";
import { Expected } from "./Expected";
import { useBench } from "./sample";

type Props = {
  /** The test to update, as it was when its sample was loaded. */
  loaded: RoutingTest | null;
  receivers: string[];
  onClose: () => void;
};

export function TestDialog({ loaded, receivers, onClose }: Props): ReactElement {
  const { design, apply } = useEditor();
  const { sample, group, change } = useBench();
  const saved = loaded && named(design.solution.tests, loaded.name);
  const [name, setName] = useState(loaded?.name ?? "");
  const [ticked, setTicked] = useState<string[]>();
  const [opened] = useState(saved);
  const expected = ticked ?? saved?.receivers ?? receivers;
  const isContested =
    saved && (!same([saved.sample, saved.group], [loaded.sample, loaded.group]) || !same(saved, opened));

  async function save(): Promise<void> {
    const test = { name: name.trim(), group, sample, receivers: expected };
    const after = await apply(
      { type: loaded ? "set_test" : "add_test", test },
      { revision: design.revision },
    );
    change({ test: named(after.solution.tests, test.name) ?? null });
    toast(`Saved the test ${test.name}`);
  }

  return (
    <FormDialog
      title={loaded ? `Update ${loaded.name}` : "Save as a routing test"}
      description="It runs at every change, and a deployment waits until it passes."
      action={isContested ? "Replace theirs" : "Save"}
      ready={name.trim() !== ""}
      onSubmit={save}
      onClose={onClose}
    >
      {isContested && (
        <Notice tone="warning" title="Changed elsewhere since you loaded it">
          <p>
            It now sends to {saved.sample.topic} and expects {saved.receivers.join(", ") || "nobody"}. To keep
            both, save yours as a new test.
          </p>
        </Notice>
      )}
      {!loaded && (
        <TextField
          label="Name"
          placeholder="Such as Large orders reach Fraud"
          value={name}
          onChange={setName}
        />
      )}
      <fieldset>
        <legend className="expected-legend">Who should get this message on {sample.topic}</legend>
        <Expected expected={expected} actual={receivers} onChange={setTicked} />
      </fieldset>
    </FormDialog>
  );
}
