import { useEffect, useState } from "react";
import { ago } from "../../shared/words.ts";

/** Such as "3 h ago", kept current. */
export function useAgo(time: number): string {
  const [, setTick] = useState(0);
  useEffect(() => {
    const timer = setInterval(() => setTick(Date.now()), 5000);
    return () => clearInterval(timer);
  }, []);
  return ago(time);
}

export const Ago = ({ time }: { time: number }) => <time title={new Date(time).toLocaleString()}>{useAgo(time)}</time>;
