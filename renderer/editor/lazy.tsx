// Monaco is larger than all the rest, so it loads on first use.
import { lazy, Suspense } from "react";
import type { TextPair } from "../../shared/api/review.ts";
import { Loading } from "../ui/controls.tsx";
import type { JsonProps } from "./editors.tsx";

const LazyJson = lazy(async () => ({ default: (await import("./editors.tsx")).JsonEditor }));
const LazyDiff = lazy(async () => ({ default: (await import("./editors.tsx")).DiffEditor }));

const waiting = <Loading text="Loading the editor" />;

export const Json = (props: JsonProps) => (
  <Suspense fallback={waiting}>
    <LazyJson {...props} />
  </Suspense>
);

export const Diff = (props: TextPair) => (
  <Suspense fallback={waiting}>
    <LazyDiff {...props} />
  </Suspense>
);
