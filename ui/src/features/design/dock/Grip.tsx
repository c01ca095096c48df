import { type ReactElement, useRef } from "react";

type Props = { height: number; onResize: (height: number) => void };

const LEAST = 64;
const STEP = 32;
/** What the bars and a strip of the canvas keep of the window. */
const RESERVED = 260;

/** The top edge of the dock, which is dragged or moved with the arrow keys. */
export function Grip({ height, onResize }: Props): ReactElement {
  const bottom = useRef(0);
  const most = innerHeight - RESERVED;
  const shown = Math.min(height, most);
  const resize = (wanted: number): void => onResize(Math.round(Math.max(LEAST, Math.min(most, wanted))));

  return (
    <hr
      className="grip"
      tabIndex={0}
      aria-label="Height of the panel"
      aria-valuenow={shown}
      aria-valuemin={LEAST}
      aria-valuemax={most}
      onPointerDown={({ currentTarget, pointerId, clientY }) => {
        currentTarget.setPointerCapture(pointerId);
        bottom.current = clientY + shown;
      }}
      onPointerMove={({ currentTarget, pointerId, clientY }) => {
        if (currentTarget.hasPointerCapture(pointerId)) resize(bottom.current - clientY);
      }}
      onKeyDown={({ key }) => {
        if (key === "ArrowUp") resize(shown + STEP);
        if (key === "ArrowDown") resize(shown - STEP);
      }}
    />
  );
}
