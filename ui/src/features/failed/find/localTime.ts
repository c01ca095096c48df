// Times as they are typed: `2026-12-26 09:30`, in the viewer's zone.

export function timeText(time: number | undefined): string {
  if (time === undefined) return "";
  const local = new Date(time - new Date(time).getTimezoneOffset() * 60_000);
  return local.toISOString().slice(0, 19).replace("T", " ").replace(/:00$/, "");
}

/** Undefined for no text, and NaN for text that is no time. */
export function parseTime(text: string): number | undefined {
  if (text.trim() === "") return undefined;
  const [, day, clock = "00:00"] =
    /^(\d{4}-\d\d-\d\d)(?:[ T](\d\d:\d\d(?::\d\d)?))?$/.exec(text.trim()) ?? [];
  const time = day ? new Date(`${day}T${clock}`).getTime() : Number.NaN;
  // Date takes 30 February for a day in March.
  return !Number.isNaN(time) && timeText(time).startsWith(`${day}`) ? time : Number.NaN;
}
