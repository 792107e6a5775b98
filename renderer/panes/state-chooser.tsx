import { useEngine } from "../engine/store.ts";
import { Empty } from "../ui/controls.tsx";
import { showIn } from "./store.ts";

export function StateChooser({ index }: { index: number }) {
  const states = Object.values(useEngine((store) => store.states));
  if (states.length === 0)
    return (
      <Empty
        title="No states here"
        text="No root module with a state, and no .tfstate file, was found in this folder."
      />
    );
  return (
    <div className="empty">
      <h3>Choose a state for this pane</h3>
      <p>Then drag resources from one pane to the other.</p>
      <div className="state-choices stack scroll">
        {states.map(({ id, label }) => (
          <button key={id} type="button" className="clip" onClick={() => showIn(index, id)}>
            {label}
          </button>
        ))}
      </div>
    </div>
  );
}
