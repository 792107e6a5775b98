import { formatCount } from "../../shared/words.ts";

interface Props {
  onlyInState: number;
  onlyInCode: number;
  filter: string;
  onFilter(filter: string): void;
}

/** These come and go as the code is read and changes are staged. Above the rows, they would move them under the pointer. */
export function CodeCounts({ onlyInState, onlyInCode, filter, onFilter }: Props) {
  if (onlyInState + onlyInCode === 0) return null;
  const toggle = (term: string) => (): void => onFilter(filter === term ? "" : term);
  return (
    <div className="code-counts line">
      {onlyInState > 0 && (
        <button
          type="button"
          className="pill warn"
          title="The code has no block for these, so a run would destroy them."
          onClick={toggle("is:state-only")}
        >
          {formatCount(onlyInState)} only in state
        </button>
      )}
      {onlyInCode > 0 && (
        <button
          type="button"
          className="pill"
          title="A run would create these, unless their count is zero."
          onClick={toggle("is:code-only")}
        >
          {formatCount(onlyInCode)} only in code
        </button>
      )}
    </div>
  );
}
