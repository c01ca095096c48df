import { type RefObject, useEffect, useEffectEvent, useLayoutEffect, useState } from "react";
import { elementId, type Named } from "../selection";
import { Camera } from "./camera";
import { around, grown, type Rect } from "./geometry";
import { inFrame } from "./gestures";
import type { Look } from "./look";
import type { Picture } from "./picture";

/** What the camera fits into view. With a new `id` it does so even after the user has steered. */
export type Subject = { id: string; bounds: Rect };

/** The route of the simulator's sample, or else the whole picture. */
export function subjectOf({ cards, bounds }: Picture, marks: Look["marks"], focus: Named | null): Subject {
  const routed = cards.filter(({ id }) => marks.has(id));
  const topic = routed.find(({ lane }) => lane === "topic");
  if (topic) return { id: `route ${topic.name}`, bounds: grown(around(routed), 16) };
  return wholeOf(bounds, focus);
}

export function wholeOf(bounds: Rect, focus: Named | null): Subject {
  // The note that names the focus needs room above the picture.
  return focus
    ? { id: elementId(focus), bounds: { ...bounds, y: bounds.y - 56, height: bounds.height + 56 } }
    : { id: "", bounds };
}

/** A camera on the frame, which follows the wheel. */
export function useCamera(frame: RefObject<HTMLElement | null>, { id, bounds }: Subject): Camera {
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
  }, [camera, id]);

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
