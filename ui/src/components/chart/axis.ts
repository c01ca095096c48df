// The labels of a time axis, at round times of the viewer's zone.

const [SECOND, MINUTE, HOUR, DAY] = [1000, 60_000, 3_600_000, 86_400_000];
const STEPS = [
  ...[1, 2, 5, 10, 15, 30].map((n) => n * SECOND),
  ...[1, 2, 5, 10, 15, 30].map((n) => n * MINUTE),
  ...[1, 2, 3, 6, 12].map((n) => n * HOUR),
];

const format = (options: Intl.DateTimeFormatOptions) => new Intl.DateTimeFormat("en-GB", options);
const seconds = format({ timeStyle: "medium" });
const minutes = format({ timeStyle: "short" });
const day = format({ day: "numeric", month: "short" });
const date = format({ day: "numeric", month: "short", year: "numeric" });

export type Tick = { time: number; label: string };

export function ticks(from: number, to: number, most: number): Tick[] {
  const least = (to - from) / Math.max(1, most);
  const step = STEPS.find((step) => step >= least) ?? Math.ceil(least / DAY) * DAY;
  const found: Tick[] = [];
  for (let local = Math.ceil((from - zone(from)) / step) * step; ; local += step) {
    const time = local + zone(local + zone(from));
    if (time > to) return found;
    const clock = step < MINUTE ? seconds : minutes;
    found.push({ time, label: (local % DAY !== 0 ? clock : step > 30 * DAY ? date : day).format(time) });
  }
}

/** Such as "26 Dec 09:00". Seconds and the year are told only where they matter. */
export function instant(time: number): string {
  return `${dayOf(time)} ${(time % MINUTE === 0 ? minutes : seconds).format(time)}`;
}

/** Such as "26 Dec 09:00 – 09:15". */
export function period(from: number, to: number): string {
  const clock = from % MINUTE === 0 && to % MINUTE === 0 ? minutes : seconds;
  const lastDay = dayOf(to) === dayOf(from) ? "" : `${dayOf(to)} `;
  return `${dayOf(from)} ${clock.format(from)} – ${lastDay}${clock.format(to)}`;
}

/** Such as "15 min". */
export function duration(millis: number): string {
  if (millis >= DAY) return `${millis / DAY} d`;
  if (millis >= HOUR) return `${millis / HOUR} h`;
  return millis >= MINUTE ? `${millis / MINUTE} min` : `${millis / SECOND} s`;
}

function dayOf(time: number): string {
  return (new Date(time).getFullYear() === new Date().getFullYear() ? day : date).format(time);
}

function zone(time: number): number {
  return new Date(time).getTimezoneOffset() * MINUTE;
}
