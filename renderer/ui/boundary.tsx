import { TriangleAlert } from "lucide-react";
import { Component, type ReactNode } from "react";
import { toFailure } from "../../shared/failure.ts";
import { Button, Empty } from "./controls.tsx";

/** Without one, React answers any error in drawing with a blank window. */
export class Boundary extends Component<{ children: ReactNode }, { message?: string }> {
  state: { message?: string } = {};

  static getDerivedStateFromError = (error: unknown): { message: string } => ({ message: toFailure(error).message });

  render(): ReactNode {
    if (this.state.message === undefined) return this.props.children;
    return (
      <div className="pane stack">
        <Empty
          icon={TriangleAlert}
          title="The window met an error"
          text={`${this.state.message}\nYour states and staged changes are not affected.`}
        >
          <Button onClick={() => location.reload()}>Reload</Button>
        </Empty>
      </div>
    );
  }
}
