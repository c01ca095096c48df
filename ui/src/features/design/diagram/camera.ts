import { useLayoutEffect, useState } from "react";
import { createStore } from "zustand";
import type { Point } from "../../../api/generated";
import { centreOf, contains, grown, type Rect } from "./geometry";

/** A point of the picture is drawn at `point * zoom + (x, y)`, in a frame of this size. */
export type View = Rect & { zoom: number };

/** Kept outside React: panning moves one element, and renders nothing. */
export class Camera {
  readonly store = createStore<View>(() => ({ x: 0, y: 0, zoom: 1, width: 0, height: 0 }));
  /** The picture fits itself to its frame until the user takes over. */
  steered = false;

  get view(): View {
    return this.store.getState();
  }

  get visible(): Rect {
    const { width, height, zoom } = this.view;
    return { ...this.toPicture({ x: 0, y: 0 }), width: width / zoom, height: height / zoom };
  }

  toPicture(point: Point): Point {
    const { x, y, zoom } = this.view;
    return { x: (point.x - x) / zoom, y: (point.y - y) / zoom };
  }

  panBy(right: number, down: number): void {
    this.steered = true;
    this.store.setState(({ x, y }) => ({ x: x + right, y: y + down }));
  }

  zoomBy(factor: number, about: Point = { x: this.view.width / 2, y: this.view.height / 2 }): void {
    const fixed = this.toPicture(about);
    const zoom = Math.min(2, Math.max(LEAST_ZOOM, this.view.zoom * factor));
    this.steered = true;
    this.store.setState({ zoom, x: about.x - fixed.x * zoom, y: about.y - fixed.y * zoom });
  }

  centreOn(point: Point, zoom = this.view.zoom): void {
    this.steered = true;
    this.store.setState(({ width, height }) => ({
      zoom,
      x: width / 2 - point.x * zoom,
      y: height / 2 - point.y * zoom,
    }));
  }

  fit(bounds: Rect): void {
    const { width, height } = this.view;
    // A small picture hangs from the top, with room below to add to it.
    const padded = { ...bounds, height: Math.max(bounds.height, 320) };
    const zoom = Math.max(
      LEAST_ZOOM,
      Math.min(1, (width - 56) / padded.width, (height - ABOVE - BELOW) / padded.height),
    );
    const { x, y } = centreOf(padded);
    this.centreOn({ x, y: y + (BELOW - ABOVE) / 2 / zoom }, zoom);
    this.steered = false;
  }

  /** Brings one of these into view, large enough to read, unless one is already. */
  reveal(rects: Rect[]): void {
    const legible = this.view.zoom >= 0.45;
    if (!rects[0] || (legible && rects.some((rect) => contains(this.visible, rect)))) return;
    this.centreOn(centreOf(rects[0]), legible ? this.view.zoom : 0.9);
  }
}

const LEAST_ZOOM = 0.004;
/** Room for the notes over a fitted picture, and for the buttons under it. */
const [ABOVE, BELOW] = [40, 52];

export function toFrame({ x, y, zoom }: View, point: Point): Point {
  return { x: point.x * zoom + x, y: point.y * zoom + y };
}

/** The part of the picture that is drawn, and the zoom that it is drawn for. */
export type Region = Rect & { zoom: number };

/** What is in view with a margin around it. It changes only when the camera leaves it. */
export function useRegion(camera: Camera): Region {
  const [region, setRegion] = useState(() => regionOf(camera));
  useLayoutEffect(() => {
    let timer: number | undefined;
    function check(): void {
      const change = Math.abs(Math.log(camera.view.zoom / region.zoom));
      clearTimeout(timer);
      if (change > 0.4 || !contains(region, camera.visible)) setRegion(regionOf(camera));
      else if (change > 0) timer = window.setTimeout(() => setRegion(regionOf(camera)), 120);
    }
    check();
    const stop = camera.store.subscribe(check);
    return () => {
      stop();
      clearTimeout(timer);
    };
  }, [camera, region]);
  return region;
}

const MARGIN = 320;

function regionOf(camera: Camera): Region {
  return { ...grown(camera.visible, MARGIN / camera.view.zoom), zoom: camera.view.zoom };
}
