import { X } from "lucide-react";
import type { ReactElement } from "react";
import { Button } from "../../../components/Button";
import { chipsOf, onShelf, shelfOf, without } from "./filter";
import type { Filtering } from "./useFilter";

type Props = { filtering: Filtering; onEditDates: () => void };

/** The JSONPath has a line of its own. */
export function Chips({ filtering: { filter, replace }, onEditDates }: Props): ReactElement | undefined {
  const chips = chipsOf(without(filter, "json_path"));
  if (chips.length === 0) return undefined;
  return (
    <ul className="failed-chips" aria-label="Filters">
      {chips.map(({ label, text, keys }) => (
        <li key={label} className="failed-chip">
          <span className="muted">{label}</span>
          {keys.includes("since") ? (
            <button type="button" className="truncate" title="Change the dates" onClick={onEditDates}>
              {text}
            </button>
          ) : (
            <span className="truncate" title={text}>
              {text}
            </span>
          )}
          <button
            type="button"
            className="failed-chip-remove"
            aria-label={`Remove the filter ${label}`}
            onClick={() => replace(without(filter, ...keys))}
          >
            <X />
          </button>
        </li>
      ))}
      <li>
        <Button className="button quiet small" onClick={() => replace(onShelf(shelfOf(filter)))}>
          Clear
        </Button>
      </li>
    </ul>
  );
}
