// The sample message that the simulator and the condition builder share. It survives a restart.

import { useMemo } from "react";
import { create } from "zustand";
import { persist } from "zustand/middleware";
import type { RoutingTest, Sample } from "../../../api/generated";
import { toast } from "../../../components/Toasts";
import { openDock } from "../dock/tabs";
import { same } from "../drafts/store";
import { useEditor } from "../editor";

type Bench = {
  sample: Sample;
  /** Null counts every party. */
  group: string | null;
  /** The test that the sample came from, as it was then. */
  test: RoutingTest | null;
};

/** The browser's storage holds a few megabytes in all, and drafts need their share. */
export const KEPT_BODY_LENGTH = 200_000;

const useBenches = create<Record<string, Bench>>()(
  persist(() => ({}), {
    name: "harebell.samples",
    partialize: (benches) =>
      Object.fromEntries(
        Object.entries<Bench>(benches).filter(([, { sample }]) => sample.body.length <= KEPT_BODY_LENGTH),
      ),
  }),
);

export type BenchControls = Bench & {
  change: (part: Partial<Bench>) => void;
  changeSample: (part: Partial<Sample>) => void;
  load: (test: RoutingTest) => void;
};

export function useBench(): BenchControls {
  const { id, topics, groups } = useEditor().design.solution;
  const kept = useBenches((benches) => benches[id]);
  const first = [topics[0]?.name, topics[0]?.subtopics[0]].filter(Boolean).join(".");
  const fresh = useMemo(
    (): Bench => ({
      sample: { topic: first, sender: null, headers: {}, properties: {}, body: "" },
      group: null,
      test: null,
    }),
    [first],
  );
  const bench = kept ?? fresh;
  const change = (part: Partial<Bench>): void => void useBenches.setState({ [id]: { ...bench, ...part } });

  return {
    ...bench,
    group: groups.some(({ name }) => name === bench.group) ? bench.group : null,
    change,
    changeSample: (part) => change({ sample: { ...bench.sample, ...part } }),
    load(test) {
      const isTyped = kept && !same(kept.sample, kept.test?.sample) && !same(kept.sample, test.sample);
      if (isTyped) toast(`The sample of ${test.name} replaced yours`, () => change({}));
      change({ sample: test.sample, group: test.group, test });
      openDock("simulator");
    },
  };
}
