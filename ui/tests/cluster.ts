// A cluster of a test's own, which the harness of the system tests starts and stops.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { dirname, join } from "node:path";
import { createInterface } from "node:readline";
import { test as base } from "./harness";
import { PROGRAM } from "./node";

type Ports = { amqp: string; management: string };

export type Cluster = {
  /** That of the node n0@localhost, which is at first the only one. */
  first: Ports;
  /** Resolves when one more node has joined. */
  grow: () => Promise<Ports>;
  /** Runs a line of shell that calls RabbitMQ's tools. It must succeed. */
  shell: (line: string) => Promise<unknown>;
};

export const test = base.extend<{ cluster: Cluster }>({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern
  async cluster({}, use) {
    const lender = spawn(join(dirname(PROGRAM), "harebell-test-cluster"), {
      stdio: ["pipe", "pipe", "inherit"],
    });
    const ended = once(lender, "exit");
    const answers = createInterface(lender.stdout)[Symbol.asyncIterator]();

    async function newest(request?: string): Promise<Ports> {
      if (request) lender.stdin.write(`${request}\n`);
      const { value, done } = await answers.next();
      if (done) throw new Error(`The cluster failed at: ${request ?? "its start"}`);
      return JSON.parse(value).at(-1);
    }

    await use({ first: await newest(), grow: () => newest("grow"), shell: newest });
    lender.stdin.end();
    await ended;
  },
});
