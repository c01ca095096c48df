import { type PointerEvent, type ReactElement, useDeferredValue, useEffect, useMemo, useRef } from "react";
import { useStore } from "zustand";
import type { Camera, Region } from "./camera";
import { centreOf, contains, type Rect } from "./geometry";

type Props = {
  camera: Camera;
  bounds: Rect;
  /** It is called again whenever it is another function. */
  paint: (canvas: HTMLCanvasElement, region: Region) => void;
};

const SIZE = { width: 168, height: 116 };

/** The whole picture in small, while some of it is out of view. */
export function Minimap({ camera, bounds, paint: newest }: Props): ReactElement {
  const canvas = useRef<HTMLCanvasElement>(null);
  const paint = useDeferredValue(newest);
  const region = useMemo(() => regionAround(bounds), [bounds]);
  const needed = useStore(camera.store, () => !contains(camera.visible, bounds));

  useEffect(() => {
    if (needed && canvas.current) paint(canvas.current, region);
  }, [needed, region, paint]);

  function steer(event: PointerEvent<HTMLElement>): void {
    if (event.buttons !== 1) return;
    event.currentTarget.setPointerCapture(event.pointerId);
    const { left, top } = event.currentTarget.getBoundingClientRect();
    camera.centreOn({
      x: region.x + (event.clientX - left) / region.zoom,
      y: region.y + (event.clientY - top) / region.zoom,
    });
  }

  return (
    <div
      className="minimap"
      role="img"
      aria-label="Minimap"
      hidden={!needed}
      style={SIZE}
      onPointerDown={steer}
      onPointerMove={steer}
    >
      <canvas ref={canvas} style={SIZE} />
      <Viewfinder camera={camera} region={region} />
    </div>
  );
}

function Viewfinder({ camera, region }: { camera: Camera; region: Region }): ReactElement {
  useStore(camera.store);
  const { x, y, width, height } = camera.visible;
  const { zoom } = region;
  const transform = `translate(${(x - region.x) * zoom}px, ${(y - region.y) * zoom}px)`;
  return (
    <div
      className="viewfinder"
      style={{ transform, width: Math.round(width * zoom), height: Math.round(height * zoom) }}
    />
  );
}

function regionAround(bounds: Rect): Region {
  const zoom = Math.min(0.2, (SIZE.width - 16) / bounds.width, (SIZE.height - 16) / bounds.height);
  const [width, height] = [SIZE.width / zoom, SIZE.height / zoom];
  const { x, y } = centreOf(bounds);
  return { x: x - width / 2, y: y - height / 2, width, height, zoom };
}
