import { useEffect } from "react";
import { create } from "zustand";
import type { DesignView, SolutionSummary } from "../../api/generated";
import { type Reading, recall, refresh, useReading } from "../../api/readings";
import { isOwn, savesDone } from "./editor";

/** The newest design. It can be large, so it is read again only when the listed revision has moved. */
export function useDesign({ id: solution, revision: listed }: SolutionSummary): Reading<DesignView> {
  const design = useReading("design.get", { solution });
  const shown = design.data?.revision;

  useEffect(() => {
    // This window's own save is listed before it is answered.
    void savesDone().then(() => {
      if ((recall("design.get", { solution })?.revision ?? listed) < listed) return refresh("design.get");
    });
  }, [solution, listed]);

  useEffect(() => {
    if (shown === undefined) return;
    const before = lastShown.get(solution) ?? shown;
    lastShown.set(solution, shown);
    if (shown <= before || isOwn(solution, shown)) return;
    // Earlier news is kept only if no edit of this window lies between, which would pass for someone else's.
    const earlier = useNews.getState()[solution];
    useNews.setState({ [solution]: { from: earlier?.to === before ? earlier.from : before, to: shown } });
  }, [solution, shown]);

  // With no poll of its own, a reading that failed would stay out of date.
  const failed = design.error !== undefined;
  useEffect(() => {
    if (!failed) return;
    const timer = setInterval(() => refresh("design.get"), 3000);
    return () => clearInterval(timer);
  }, [failed]);

  return design;
}

export type Span = { from: number; to: number };

/** What others have saved that the user has not yet dismissed, by solution. */
export const useNews = create<Record<string, Span | undefined>>(() => ({}));

const lastShown = new Map<string, number>();
