// What the measurements share: the program, a browser, and how times are printed.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { chromium } from "@playwright/test";

export const ROOT = join(import.meta.dirname, "../..");
export const PROGRAM = resolve(process.env.HAREBELL_BIN ?? join(ROOT, "target/debug/harebell"));

export function launch() {
  return chromium.launch({
    executablePath:
      process.env.HAREBELL_CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim(),
    args: ["--disable-gpu", "--disable-quic"],
  });
}

/** Runs `harebell serve` for as long as `work` takes, which gets its address and a way to call commands. */
export async function serving(env, work) {
  const server = spawn(PROGRAM, ["serve", "--json", "--listen", "127.0.0.1:0"], {
    env,
    stdio: ["ignore", "pipe", "ignore"],
  });
  try {
    const { url, token } = await announcement(server);
    return await work(url, async (command, request) => {
      const response = await fetch(new URL(`/api/${command}`, url), {
        method: "POST",
        headers: { Authorization: `Bearer ${token}` },
        body: JSON.stringify(request),
      });
      if (!response.ok) throw new Error(`${command}: ${await response.text()}`);
      return response.json();
    });
  } finally {
    if (server.kill()) await once(server, "exit");
  }
}

async function announcement(server) {
  let text = "";
  for await (const line of createInterface(server.stdout)) {
    text += line;
    if (text.endsWith("}")) return JSON.parse(text);
  }
  throw new Error("harebell serve ended before it printed its address");
}

export function line(...cells) {
  console.log(
    cells
      .map((cell) => cell.padEnd(30))
      .join("")
      .trimEnd(),
  );
}

/** The median and the 95th percentile. */
export function summary(times) {
  const sorted = times.toSorted((a, b) => a - b);
  return [0.5, 0.95].map((part) => sorted[Math.floor(sorted.length * part)].toFixed(1)).join(" / ");
}
