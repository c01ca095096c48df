import { useEffect, useMemo, useState } from "react";

/** The time, to the second, for ages that must keep counting when no data arrives. */
export function useNow(): number {
  const [now, setNow] = useState(Date.now);
  useEffect(() => {
    const timer = setInterval(() => setNow(Date.now()), 1000);
    return () => clearInterval(timer);
  }, []);
  return now;
}

/** The text, once typing has paused. */
export function useSettled(text: string): string {
  const [settled, setSettled] = useState(text);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(text), 200);
    return () => clearTimeout(timer);
  }, [text]);
  return settled;
}

/** A request, once typing has paused. Until then it is the one before. */
export function useSettledValue<T>(value: T): T {
  const settled = useSettled(JSON.stringify(value));
  return useMemo(() => JSON.parse(settled), [settled]);
}
