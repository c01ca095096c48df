import type { ReactElement } from "react";
import type { Target } from "../../../api/client";
import { Problems } from "../Problems";

export function Dock(_: { target: Target | null }): ReactElement {
  return <Problems />;
}
