import { saveFile } from "../../../api/client";
import { count } from "../../../components/format";
import { toast, toastWhile } from "../../../components/Toasts";
import type { Colours } from "./colours";
import type { Rect } from "./geometry";
import type { Picture } from "./picture";
import { type Drawing, toSvg } from "./svg";

export async function exportSvg(picture: Picture, name: string, colours: Colours): Promise<void> {
  if (await saveFile(`${name}.svg`, blobOf(toSvg(picture, name, colours)))) toast(`Exported ${name}.svg`);
}

export async function exportPng(picture: Picture, name: string, colours: Colours): Promise<void> {
  const drawing = toSvg(picture, name, colours, pngScale);
  const png = await toastWhile(`Drawing ${name}.png`, () => rasterised(drawing));
  if (!(await saveFile(`${name}.png`, png))) return;
  const reduced = drawing.width < picture.bounds.width;
  const size = `${count(drawing.width)} × ${count(drawing.height)}`;
  toast(`Exported ${name}.png${reduced ? `, reduced to ${size} pixels. An SVG keeps every detail.` : ""}`);
}

/** Twice the size for sharpness, but no more than a browser will paint or a viewer will open. */
function pngScale({ width, height }: Rect): number {
  return Math.min(2, 16_000 / Math.max(width, height), Math.sqrt(32_000_000 / (width * height)));
}

async function rasterised(drawing: Drawing): Promise<Blob> {
  const image = new Image();
  image.src = URL.createObjectURL(blobOf(drawing));
  await image.decode().finally(() => URL.revokeObjectURL(image.src));
  const canvas = Object.assign(document.createElement("canvas"), {
    width: drawing.width,
    height: drawing.height,
  });
  canvas.getContext("2d")?.drawImage(image, 0, 0);
  const png = await new Promise<Blob | null>((resolve) => canvas.toBlob(resolve));
  if (!png) throw new Error("The picture is too large for a PNG. Export it as SVG.");
  return png;
}

function blobOf({ text }: Drawing): Blob {
  return new Blob([text], { type: "image/svg+xml" });
}
