import { useState } from "react";
import type { Comparison } from "../../shared/api/compare.ts";
import type { Version } from "../../shared/api/requests.ts";
import { engine } from "../engine/connection.ts";
import { desktop } from "../engine/desktop.ts";
import { useQuery } from "../engine/use-query.ts";
import { useVersionNames } from "../history/version-names.ts";
import { SelectField } from "../ui/controls.tsx";
import { FormDialog } from "../ui/dialog.tsx";
import { showComparison } from "./store.ts";

export function AncestorDialog({ comparison: { state, ancestor } }: { comparison: Comparison }) {
  const past = (useQuery("timeline", { state, pages: 2 }).value?.entries ?? []).filter(
    ({ version }) => version.kind !== "state",
  );
  const [choice, setChoice] = useState(ancestor ? "current" : "none");
  const [proven, setProven] = useState(ancestor?.proven ?? false);
  const names = useVersionNames(past, [Number(choice)]);

  async function use(): Promise<void> {
    const [path] = choice === "file" ? await desktop.choose({ kind: "state-file" }) : [];
    if (choice === "file" && !path) return;
    const version: Version | undefined = path ? { kind: "file", path } : past[Number(choice)]?.version;
    const chosen = await engine.chooseAncestor({
      ancestor: version ?? (choice === "none" ? "none" : "current"),
      proven,
    });
    await showComparison(Promise.resolve(chosen));
  }

  return (
    <FormDialog title="Common ancestor" action="Use this" onSubmit={use}>
      <SelectField
        label="The version from which both sides forked"
        value={choice}
        onChange={setChoice}
        options={[
          ...(ancestor ? [["current", ancestor.name] as const] : []),
          ...names.map((name, at) => [String(at), name] as const),
          ["file", "A file…"],
          ["none", "None"],
        ]}
      />
      <label className="line">
        <input
          type="checkbox"
          checked={proven && choice !== "none"}
          disabled={choice === "none"}
          onChange={({ target }) => setProven(target.checked)}
        />
        I am sure that both sides descend from it
      </label>
      <p className="dim">
        If you are sure, one-sided removals and changes merge by themselves. If not, each is suggested and waits for
        you: a version from after the fork looks just like an ancestor.
      </p>
    </FormDialog>
  );
}
