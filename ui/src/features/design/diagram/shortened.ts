/** For text that CSS cannot cut short. */
export function shortened(text: string, most: number, keep: "start" | "end" = "start"): string {
  const letters = [...text];
  if (letters.length <= most) return text;
  const cut = letters.length - most + 1;
  return keep === "start" ? `${letters.slice(0, -cut).join("")}…` : `…${letters.slice(cut).join("")}`;
}
