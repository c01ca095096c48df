import type { ReactElement } from "react";
import { Button } from "../../../components/Button";
import type { Held } from "./held";
import "./drafts.css";

type Props = { draft: Pick<Held<unknown>, "theirs" | "keepMine" | "discard"> };

/** Asks which to keep, when a value was saved elsewhere while it was being edited here. */
export function Contest({ draft: { theirs, keepMine, discard } }: Props): ReactElement | null {
  if (theirs === null) return null;
  return (
    <div className="contest" role="alert">
      <strong>Changed elsewhere while you were editing</strong>
      <p>
        It is now: <span className="mono">{theirs}</span>
      </p>
      <div className="row">
        <Button className="button plain small" onClick={keepMine}>
          Keep mine
        </Button>
        <Button className="button plain small" onClick={discard}>
          Use theirs
        </Button>
      </div>
    </div>
  );
}
