// The few pages of a list that are in or near sight, out of any number.

import type { ApiError, FailedPage, FailedRow } from "../../../api/generated";

export const PAGE = 200;
const KEPT_PAGES = 8;
/** Rows read ahead on either side of those that are shown. */
const AHEAD = 100;

/** It rejects with an `ApiError`. */
export type Read = (part: { offset: number; limit: number; until?: number }) => Promise<FailedPage>;

export type Listing = {
  total?: number;
  error?: ApiError;
  /** Messages that failed from this time on have come since the list was held, and are left out. */
  until?: number;
  pages: ReadonlyMap<number, FailedRow[]>;
};

export function rowAt({ pages }: Listing, index: number): FailedRow | undefined {
  return pages.get(Math.floor(index / PAGE))?.[index % PAGE];
}

export function indexOf({ pages }: Listing, id: number): number | undefined {
  for (const [page, rows] of pages) {
    const index = rows.findIndex((row) => row.id === id);
    if (index >= 0) return page * PAGE + index;
  }
  return undefined;
}

/** One request is under way at a time, so a drag of the scroll bar reads where it is, and not all that it passed. */
export class Pages {
  listing: Listing = { pages: new Map() };
  private wanted = [0];
  private isStale = true;
  private isHeld = false;
  private newest: number | undefined;
  private work: Promise<void> | undefined;
  private readonly listeners = new Set<() => void>();

  constructor(
    private readonly read: Read,
    private readonly newestFirst: boolean,
  ) {}

  subscribe = (listener: () => void): (() => void) => {
    this.listeners.add(listener);
    return () => void this.listeners.delete(listener);
  };

  show(start: number, end: number): Promise<void> {
    const first = Math.floor(Math.max(0, start - AHEAD) / PAGE);
    this.wanted = Array.from({ length: Math.floor((end + AHEAD) / PAGE) - first + 1 }, (_, n) => first + n);
    return this.listing.error ? Promise.resolve() : this.fill();
  }

  reread = (): Promise<void> => {
    this.isStale = true;
    return this.fill();
  };

  /** While it is held, new failures do not push the rows down. */
  hold(held: boolean): void {
    this.isHeld = held;
    if (!held && this.listing.until !== undefined) void this.reread();
  }

  async between(first: number, last: number): Promise<FailedRow[]> {
    const kept = Array.from({ length: last - first + 1 }, (_, n) => rowAt(this.listing, first + n));
    if (kept.every((row) => row !== undefined)) return kept;
    return (await this.readHeld(first, kept.length)).messages;
  }

  private fill(): Promise<void> {
    if (!this.work && this.due().length > 0) this.work = this.readDue();
    return this.work ?? Promise.resolve();
  }

  private due(): number[] {
    const { pages, total = 0 } = this.listing;
    return this.wanted.filter((page) => this.isStale || (!pages.has(page) && page * PAGE < total));
  }

  private async readDue(): Promise<void> {
    try {
      for (let due = this.due(); due.length > 0; due = this.due()) {
        await this.readPages(Math.min(...due), Math.max(...due));
      }
    } catch (error) {
      this.isStale = true;
      this.publish({ ...this.listing, error: error as ApiError });
    } finally {
      this.work = undefined;
    }
  }

  private async readPages(first: number, last: number): Promise<void> {
    const afresh = this.isStale;
    this.isStale = false;
    const { total, messages, until } = await this.readHeld(first * PAGE, (last - first + 1) * PAGE);
    if (first === 0 && (!this.isHeld || this.newest === undefined)) this.newest = messages[0]?.failed_at;
    // The pages that were read before no longer line up with these.
    if (!afresh && total !== this.listing.total) this.isStale = true;

    const isNear = ([page]: [number, FailedRow[]]): boolean => Math.abs(page - first) <= KEPT_PAGES / 2;
    const pages = new Map(afresh ? [] : [...this.listing.pages].filter(isNear));
    for (let page = first; page <= last; page++) {
      pages.set(page, messages.slice((page - first) * PAGE, (page - first + 1) * PAGE));
    }
    this.publish({ total, until, pages });
  }

  /** A list with an end date is slower to count, so it gets one only once something has come. */
  private async readHeld(offset: number, limit: number): Promise<FailedPage & { until?: number }> {
    const until = this.isHeld ? this.listing.until : undefined;
    const answer = await this.read({ offset, limit, until });
    const { newest } = this;
    if (!this.isHeld || !this.newestFirst || until !== undefined || newest === undefined)
      return { ...answer, until };
    const hasGrown =
      answer.total > (this.listing.total ?? 0) || (answer.messages[0]?.failed_at ?? 0) > newest;
    if (!hasGrown) return answer;
    const older = await this.read({ offset, limit, until: newest + 1 });
    return older.total === answer.total ? answer : { ...older, until: newest + 1 };
  }

  private publish(listing: Listing): void {
    this.listing = listing;
    for (const listener of this.listeners) listener();
  }
}
