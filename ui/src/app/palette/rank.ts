type Named = { title: string; section: string; note?: string };

/** Those that hold every word of the query, the closest first. */
export function rank<T extends Named>(items: T[], query: string): T[] {
  const whole = query.trim().toLowerCase();
  const words = whole.split(/\s+/);
  const tiers: T[][] = [[], [], [], []];
  for (const item of items) {
    const title = item.title.toLowerCase();
    const text = `${title} ${item.note ?? ""} ${item.section}`.toLowerCase();
    if (!words.every((word) => text.includes(word))) continue;
    const closeness = [title === whole, title.startsWith(whole), title.includes(whole), true];
    tiers[closeness.indexOf(true)]?.push(item);
  }
  return tiers.flat();
}

/** The nearest to the work first. A section that is not named here comes after Canvas. */
export function bySection<T extends Named>(items: T[]): T[] {
  const place = ({ section }: T): number => (SECTIONS.includes(section) ? SECTIONS.indexOf(section) : 2.5);
  return items.toSorted((a, b) => place(a) - place(b) || a.section.localeCompare(b.section));
}

const SECTIONS = ["Selection", "Design", "Canvas", "History", "Go to", "Solution", "Application"];
