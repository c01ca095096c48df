import { useEffect, useState } from "react";

const TOKENS = [
  "sunken",
  "raised",
  "line-strong",
  "line-control",
  "text",
  "text-muted",
  "accent",
  "accent-soft",
  "focus",
  "good",
  "warning",
  "bad",
] as const;

/** The theme's colours, for what CSS does not reach: paint and exported files. */
export type Colours = Record<(typeof TOKENS)[number], string>;

export function useColours(): Colours {
  const [colours, setColours] = useState(read);
  useEffect(() => {
    const update = (): void => setColours(read());
    const system = matchMedia("(prefers-color-scheme: dark)");
    const chosen = new MutationObserver(update);
    system.addEventListener("change", update);
    chosen.observe(document.documentElement, { attributeFilter: ["data-theme"] });
    return () => {
      system.removeEventListener("change", update);
      chosen.disconnect();
    };
  }, []);
  return colours;
}

// A token is a light-dark() pair until it is used as a colour.
function read(): Colours {
  const probe = document.body.appendChild(document.createElement("span"));
  const entries = TOKENS.map((token) => {
    probe.style.color = `var(--${token})`;
    return [token, getComputedStyle(probe).color];
  });
  probe.remove();
  return Object.fromEntries(entries);
}
