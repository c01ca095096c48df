// The interface is in English, so its numbers are too. Null is unknown, and is never shown as 0.

import type { Unit } from "../api/generated";

export const UNKNOWN = "–";

const whole = new Intl.NumberFormat("en");
const tenths = new Intl.NumberFormat("en", {
  minimumFractionDigits: 1,
  maximumFractionDigits: 1,
  signDisplay: "negative",
});
const upToTenths = new Intl.NumberFormat("en", { maximumFractionDigits: 1, signDisplay: "negative" });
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
  return `${Math.abs(perSecond) < 100 ? tenths.format(perSecond) : whole.format(Math.round(perSecond))}/s`;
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

/** A metric's value. A count has a fraction when it is a mean. */
export function figure(value: number | null, unit: Unit): string {
  if (value === null) return UNKNOWN;
  const number = Math.abs(value) < 10 ? upToTenths.format(value) : whole.format(Math.round(value));
  switch (unit) {
    case "count":
      return number;
    case "percent":
      return `${number}%`;
    case "rate":
      return rate(value);
    case "bytes":
      return bytes(value);
    case "flag":
      return value > 0 ? "yes" : "no";
  }
}

/** A length of time in its two largest units, such as "3 h 20 min". */
export function lapse(seconds: number | null): string {
  if (seconds === null) return UNKNOWN;
  const all = Math.round(seconds);
  const parts: Array<[number, string]> = [
    [Math.floor(all / 86_400), "d"],
    [Math.floor(all / 3600) % 24, "h"],
    [Math.floor(all / 60) % 60, "min"],
    [all % 60, "s"],
  ];
  const first = parts.findIndex(([amount]) => amount > 0);
  const told = parts.slice(first, first + 2).filter(([amount]) => amount > 0);
  return first < 0 ? "0 s" : told.map(([amount, unit]) => `${count(amount)} ${unit}`).join(" ");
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

export function capital(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

export function fullStop(text: string): string {
  return /[.?!]$/.test(text) ? text : `${text}.`;
}
