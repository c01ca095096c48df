// The interface is in English, so its numbers are too. Null is unknown, and is never shown as 0.

export const UNKNOWN = "–";

const whole = new Intl.NumberFormat("en");
const tenths = new Intl.NumberFormat("en", { minimumFractionDigits: 1, maximumFractionDigits: 1 });
const clock = new Intl.DateTimeFormat("en-GB", { dateStyle: "medium", timeStyle: "medium" });
const dial = new Intl.DateTimeFormat("en-GB", { timeStyle: "medium" });

export function count(value: number | null): string {
  return value === null ? UNKNOWN : whole.format(value);
}

export function counted(value: number, one: string, many = `${one}s`): string {
  return `${count(value)} ${value === 1 ? one : many}`;
}

export function rate(perSecond: number | null): string {
  if (perSecond === null) return UNKNOWN;
  return `${perSecond < 100 ? tenths.format(perSecond) : whole.format(Math.round(perSecond))}/s`;
}

export function millis(value: number | null): string {
  if (value === null) return UNKNOWN;
  if (value >= 1000) return `${tenths.format(value / 1000)} s`;
  return `${value < 10 ? tenths.format(value) : whole.format(Math.round(value))} ms`;
}

export function timeOfDay(time: number): string {
  return dial.format(time);
}

export function bytes(value: number | null): string {
  if (value === null) return UNKNOWN;
  const power = Math.min(4, Math.floor(Math.log2(Math.max(value, 1)) / 10));
  const scaled = value / 1024 ** power;
  const digits = power > 0 && scaled < 10 ? tenths.format(scaled) : whole.format(Math.round(scaled));
  return `${digits} ${["B", "KiB", "MiB", "GiB", "TiB"][power]}`;
}

export function moment(time: number | null): string {
  return time === null ? UNKNOWN : clock.format(time);
}

export function age(time: number, now: number): string {
  const seconds = Math.max(0, Math.floor((now - time) / 1000));
  if (seconds < 60) return `${seconds} s ago`;
  if (seconds < 3600) return `${Math.floor(seconds / 60)} min ago`;
  if (seconds < 86_400) return `${Math.floor(seconds / 3600)} h ago`;
  return `${Math.floor(seconds / 86_400)} d ago`;
}

/** An error or diagnostic and its next step, as running text. */
export function sentence({ message, hint }: { message: string; hint: string | null }): string {
  return hint ? `${fullStop(message)} ${fullStop(hint)}` : message;
}

export function fullStop(text: string): string {
  return /[.?!]$/.test(text) ? text : `${text}.`;
}
