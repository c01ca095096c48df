import {
  FileImage,
  ImageDown,
  LayoutGrid,
  Map as MapIcon,
  Maximize,
  ScanSearch,
  SquareDashedMousePointer,
  ZoomIn,
  ZoomOut,
} from "lucide-react";
import type { Command } from "../../../components/commands";
import { DRAWING } from "../actions";
import { usePanes } from "../desk";
import type { Editor } from "../editor";
import type { Positions } from "../positions";
import type { Camera } from "./camera";
import type { Colours } from "./colours";
import { exportPng, exportSvg } from "./export";
import type { Rect } from "./geometry";
import { keysOf } from "./layoutKeys";
import { ZOOM_STEP } from "./overlays";
import type { Picture } from "./picture";

type Subject = { editor: Editor; camera: Camera; picture: Picture; positions: Positions; colours: Colours };

const section = "Canvas";

export function selectAllCommand(cards: unknown[], run: () => void): Command {
  return {
    section: "Selection",
    title: "Select all",
    icon: SquareDashedMousePointer,
    keys: ["mod+a"],
    within: DRAWING,
    disabled: cards.length === 0,
    run,
  };
}

/** What can be done to the canvas as a whole. */
export function canvasCommands(subject: Subject): Record<"view" | "zoom" | "files", Command[]> {
  const { editor, camera, picture, positions, colours } = subject;
  const { name } = editor.design.solution;
  const disabled = picture.cards.length === 0;
  return {
    ...cameraCommands({
      editor,
      camera,
      bounds: picture.bounds,
      saved: keysOf(positions, "topics"),
      disabled,
    }),
    files: [
      {
        section,
        title: "Export as PNG…",
        icon: ImageDown,
        disabled,
        run: () => exportPng(picture, name, colours),
      },
      {
        section,
        title: "Export as SVG…",
        icon: FileImage,
        disabled,
        run: () => exportSvg(picture, name, colours),
      },
    ],
  };
}

type Steered = {
  editor: Editor;
  camera: Camera;
  bounds: Rect;
  /** The keys of the positions that arranging forgets. */
  saved: string[];
  /** There is nothing to arrange. */
  disabled: boolean;
};

/** Those of `zoom` have buttons, and stay out of the menus. */
export function cameraCommands(steered: Steered): Record<"view" | "zoom", Command[]> {
  const { editor, camera, bounds, saved, disabled } = steered;

  function arrange(): Promise<void> | undefined {
    camera.fit(bounds);
    if (saved.length === 0) return undefined;
    return editor.move(Object.fromEntries(saved.map((id) => [id, null])), "Arrange automatically");
  }

  const toggleMinimap = (): void => void usePanes.setState(({ minimap }) => ({ minimap: !minimap }));
  return {
    view: [
      {
        section,
        needs: "layout.set",
        title: "Arrange automatically",
        icon: LayoutGrid,
        keys: ["a"],
        disabled,
        run: arrange,
      },
      { section, title: "Fit to view", icon: Maximize, keys: ["0"], run: () => camera.fit(bounds) },
      { section, title: "Show or hide the minimap", icon: MapIcon, keys: ["m"], run: toggleMinimap },
    ],
    zoom: [
      { section, title: "Zoom in", icon: ZoomIn, keys: ["+", "="], run: () => camera.zoomBy(ZOOM_STEP) },
      { section, title: "Zoom out", icon: ZoomOut, keys: ["-"], run: () => camera.zoomBy(1 / ZOOM_STEP) },
      {
        section,
        title: "Actual size",
        icon: ScanSearch,
        keys: ["1"],
        run: () => camera.zoomBy(1 / camera.view.zoom),
      },
    ],
  };
}
