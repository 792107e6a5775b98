import type { StateId } from "../../shared/changes/change.ts";
import { useEngine } from "../engine/store.ts";
import { SelectField } from "../ui/controls.tsx";

export function StateField({
  except,
  ...props
}: {
  label: string;
  value: StateId;
  except?: StateId;
  autoFocus?: boolean;
  onChange(state: StateId): void;
}) {
  const options = Object.values(useEngine(({ states }) => states))
    .filter(({ id }) => id !== except)
    .map(({ id, label }) => [id, label] as const);
  return <SelectField {...props} options={options} />;
}
