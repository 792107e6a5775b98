import { useEffect, useState } from "react";
import { ago } from "../../shared/words.ts";

export function Ago({ time }: { time: number }) {
  const [, setTick] = useState(0);
  useEffect(() => {
    const timer = setInterval(() => setTick(Date.now()), 5000);
    return () => clearInterval(timer);
  }, []);
  return <time title={new Date(time).toLocaleString()}>{ago(time)}</time>;
}
