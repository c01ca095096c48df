import type { ReactElement } from "react";
import logo from "./harebell.svg";

export function Logo({ size }: { size: number }): ReactElement {
  return <img src={logo} alt="" width={size} height={size} />;
}
