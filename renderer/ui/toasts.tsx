import { CircleCheck, TriangleAlert, X } from "lucide-react";
import { create } from "zustand";
import { toFailure } from "../../shared/failure.ts";
import { failureText, IconButton } from "./controls.tsx";

interface Toast {
  text: string;
  tone: "good" | "warn" | "bad";
}

const useToasts = create<{ toasts: Toast[] }>(() => ({ toasts: [] }));

const dismiss = (toast: Toast): void =>
  useToasts.setState(({ toasts }) => ({ toasts: toasts.filter((other) => other !== toast) }));

export const clearToasts = (): void => useToasts.setState({ toasts: [] });

export function toast(text: string, tone: Toast["tone"] = "good"): void {
  const added = { text, tone };
  useToasts.setState(({ toasts }) => ({ toasts: [...toasts.filter((other) => other.text !== text).slice(-2), added] }));
  setTimeout(() => dismiss(added), tone === "good" ? 2500 : 10_000);
}

/** For actions with no dialog of their own to show a failure in. */
export async function reporting(action: () => unknown): Promise<void> {
  try {
    await action();
  } catch (error) {
    const failure = toFailure(error);
    if (failure.code !== "cancelled") toast(failureText(failure), "bad");
  }
}

export function Toasts() {
  const toasts = useToasts((store) => store.toasts);
  return (
    <div className="toasts stack" data-react-aria-top-layer>
      {toasts.map((item) => (
        <div key={item.text} className="toast line" role={item.tone === "bad" ? "alert" : "status"}>
          {item.tone === "good" ? <CircleCheck className="good" /> : <TriangleAlert className={item.tone} />}
          <span className="fill prose">{item.text}</span>
          <IconButton icon={X} label="Dismiss" onClick={() => dismiss(item)} />
        </div>
      ))}
    </div>
  );
}
