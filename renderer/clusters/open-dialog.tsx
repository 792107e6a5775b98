import { useId, useState } from "react";
import { fail } from "../../shared/failure.ts";
import { formatNamespace, parseNamespace, STATE_SUFFIX } from "../../shared/namespace.ts";
import { showOpened } from "../app/open.ts";
import { engine } from "../engine/connection.ts";
import { useQuery } from "../engine/use-query.ts";
import { SelectField, TextField } from "../ui/controls.tsx";
import { FormDialog } from "../ui/dialog.tsx";

export function OpenClusterDialog() {
  const { value: kubeconfig, failure } = useQuery("kubeContexts", undefined);
  const [chosen, setChosen] = useState<string>();
  const [typed, setTyped] = useState<string>();
  // No cluster is contacted, and no sign-in started, merely because it is the current one.
  const [wantsList, setWantsList] = useState(false);
  const contexts = kubeconfig?.contexts ?? [];
  const context = contexts.find(({ name }) => name === (chosen ?? kubeconfig?.current)) ?? contexts[0];
  const namespace = typed ?? context?.namespace ?? "";
  const namespaces = useQuery("kubeNamespaces", context && wantsList ? { context: context.name } : null);
  const list = useId();

  async function open(): Promise<void> {
    const path = formatNamespace({ context: context?.name ?? "", namespace: namespace.trim() });
    if (!parseNamespace(path)) fail("bad-request", "A namespace's name has only small letters, digits and -.");
    showOpened(await engine.open({ paths: [path] }));
  }

  return (
    <FormDialog
      title="Open Kubernetes ConfigMaps"
      action="Open"
      hint="With your kubeconfig's credentials."
      disabled={!context || !namespace}
      onSubmit={open}
    >
      <p className="dim">
        Lists the namespace's <span className="mono">*{STATE_SUFFIX}</span> ConfigMaps, where Gardener's terraformer
        keeps its states.
      </p>
      {failure && <p className="bad prose">{failure.message}</p>}
      {kubeconfig && !context && <p className="bad">Your kubeconfig has no contexts.</p>}
      <SelectField
        label="Context"
        value={context?.name ?? ""}
        options={contexts.map(({ name }) => [name, name])}
        onChange={(name) => {
          setChosen(name);
          setTyped(undefined);
          setWantsList(false);
        }}
      />
      <TextField
        label="Namespace"
        list={list}
        value={namespace}
        onChange={setTyped}
        onFocus={() => setWantsList(true)}
      />
      <datalist id={list}>
        {namespaces.value?.map((name) => (
          <option key={name} value={name} />
        ))}
      </datalist>
      {namespaces.failure && (
        <p className="dim prose">The namespaces cannot be listed, so type one. {namespaces.failure.message}</p>
      )}
    </FormDialog>
  );
}
