// The data folder of a test run, and its private RabbitMQ, which takes too long to start for each test.

import { type ChildProcessByStdio, execFile, spawn } from "node:child_process";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import type { Readable } from "node:stream";
import { promisify } from "node:util";

export default async function startNode(): Promise<() => Promise<void>> {
  process.env.HAREBELL_TEST_FOLDER = await mkdtemp(join(tmpdir(), "harebell-browser-"));
  const stop = async (): Promise<void> => {
    await run("local", "stop");
    await rm(folder(), { recursive: true });
  };
  await run("local", "start").catch((error) => stop().then(() => Promise.reject(error)));
  return stop;
}

export function folder(): string {
  return process.env.HAREBELL_TEST_FOLDER as string;
}

/** Runs a command that must succeed, and returns its standard output. */
export async function run(...words: string[]): Promise<string> {
  return (await promisify(execFile)(PROGRAM, words, { ...isolated(), maxBuffer: 64 << 20 })).stdout;
}

export function start(...words: string[]): ChildProcessByStdio<null, Readable, Readable> {
  return spawn(PROGRAM, words, { ...isolated(), stdio: ["ignore", "pipe", "pipe"] });
}

export const PROGRAM: string = resolve(
  process.env.HAREBELL_BIN ?? join(import.meta.dirname, "../../target/debug/harebell"),
);

/** With no session bus there is no keychain. */
function isolated(): { cwd: string; env: NodeJS.ProcessEnv } {
  const noBus = `unix:path=${join(folder(), "no-bus")}`;
  return {
    cwd: folder(),
    env: {
      ...process.env,
      HAREBELL_DATA_DIR: join(folder(), "data"),
      DBUS_SESSION_BUS_ADDRESS: noBus,
      DBUS_SYSTEM_BUS_ADDRESS: noBus,
    },
  };
}
