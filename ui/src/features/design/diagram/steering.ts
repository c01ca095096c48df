import { type RefObject, useEffect, useEffectEvent, useLayoutEffect, useState } from "react";
import { Camera } from "./camera";
import type { Rect } from "./geometry";
import { inFrame } from "./gestures";

/** A camera on the frame. It follows the wheel, and starts afresh whenever `subject` changes. */
export function useCamera(frame: RefObject<HTMLElement | null>, bounds: Rect, subject: string): Camera {
  const [camera] = useState(() => new Camera());
  const refit = useEffectEvent(() => camera.steered || camera.fit(bounds));

  useLayoutEffect(() => {
    const element = frame.current as HTMLElement;
    function measure(): void {
      camera.store.setState({ width: element.clientWidth, height: element.clientHeight });
      refit();
    }
    const observer = new ResizeObserver(measure);
    observer.observe(element);
    measure();
    return () => observer.disconnect();
  }, [camera, frame]);

  // biome-ignore lint/correctness/useExhaustiveDependencies: it runs because the subject changed
  useLayoutEffect(() => {
    camera.steered = false;
  }, [camera, subject]);

  useLayoutEffect(() => {
    if (!camera.steered) camera.fit(bounds);
  }, [camera, bounds]);

  // React's own wheel listener is passive, and could not keep a pinch from zooming the page.
  useEffect(() => {
    const element = frame.current as HTMLElement;
    function onWheel(event: WheelEvent): void {
      event.preventDefault();
      const unit = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 20;
      const [right, down] = [event.deltaX * unit, event.deltaY * unit];
      if (event.ctrlKey || event.metaKey) {
        camera.zoomBy(Math.exp(Math.max(-25, Math.min(25, -down)) / 100), inFrame(event, element));
      } else if (event.shiftKey) camera.panBy(-(right || down), 0);
      else camera.panBy(-right, -down);
    }
    element.addEventListener("wheel", onWheel, { passive: false });
    return () => element.removeEventListener("wheel", onWheel);
  }, [camera, frame]);

  return camera;
}
