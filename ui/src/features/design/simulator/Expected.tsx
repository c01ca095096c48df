import type { ReactElement } from "react";
import { Few } from "../../../components/Few";
import { useEditor } from "../editor";

type Props = { expected: string[]; actual: string[]; onChange: (expected: string[]) => void };

/** Who should get a test's sample, beside who does. */
export function Expected({ expected, actual, onChange }: Props): ReactElement {
  const { parties } = useEditor().design.solution;
  const [should, does] = [new Set(expected), new Set(actual)];
  const names = [...new Set([...actual, ...parties.map(({ name }) => name), ...expected])];

  return (
    <Few
      label="parties"
      items={names}
      text={(name) => name}
      pinned={(name) => should.has(name) && !does.has(name) && expected.length < 100}
    >
      {(name) => (
        <li key={name} className="row">
          <label className="row choice grow">
            <input
              type="checkbox"
              checked={should.has(name)}
              onChange={({ target }) =>
                onChange(target.checked ? [...expected, name] : expected.filter((it) => it !== name))
              }
            />
            <span className="truncate">{name}</span>
          </label>
          <span className={`expectation ${should.has(name) === does.has(name) ? "muted" : "text-bad"}`}>
            {does.has(name) ? "gets it" : should.has(name) && "does not get it"}
          </span>
        </li>
      )}
    </Few>
  );
}
