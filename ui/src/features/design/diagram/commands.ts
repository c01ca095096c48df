import {
  FileImage,
  ImageDown,
  LayoutGrid,
  Map as MapIcon,
  Maximize,
  ScanSearch,
  ZoomIn,
  ZoomOut,
} from "lucide-react";
import type { Command } from "../../../components/commands";
import { usePanes } from "../desk";
import type { Editor } from "../editor";
import type { Positions } from "../positions";
import type { Camera } from "./camera";
import type { Colours } from "./colours";
import { exportPng, exportSvg } from "./export";
import { ZOOM_STEP } from "./overlays";
import type { Picture } from "./picture";

type Subject = { editor: Editor; camera: Camera; picture: Picture; positions: Positions; colours: Colours };

/** What can be done to the canvas as a whole. Those of `zoom` have buttons, and stay out of its menus. */
export function canvasCommands(subject: Subject): Record<"view" | "zoom" | "files", Command[]> {
  const { editor, camera, picture, positions, colours } = subject;
  const { name } = editor.design.solution;
  const section = "Canvas";
  const disabled = picture.cards.length === 0;

  function arrange(): Promise<void> | undefined {
    const saved = Object.keys(positions);
    camera.fit(picture.bounds);
    if (saved.length === 0) return undefined;
    return editor.move(Object.fromEntries(saved.map((id) => [id, null])), "Arrange automatically");
  }

  const toggleMinimap = (): void => void usePanes.setState(({ minimap }) => ({ minimap: !minimap }));
  return {
    view: [
      { section, title: "Arrange automatically", icon: LayoutGrid, keys: ["a"], disabled, run: arrange },
      { section, title: "Fit to view", icon: Maximize, keys: ["0"], run: () => camera.fit(picture.bounds) },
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
