// A state in a ConfigMap, as Gardener's terraformer keeps it. There is no lock, so each write is conditional instead.
import type { OwnerReference } from "../../../shared/api/requests.ts";
import { fail, toFailure } from "../../../shared/failure.ts";
import { concat } from "../../../shared/json/slice.ts";
import { decode } from "../../../shared/json/text.ts";
import { type Namespace, STATE_SUFFIX } from "../../../shared/namespace.ts";
import type { StateDocument } from "../../../shared/state/document.ts";
import { writeState } from "../../../shared/state/write.ts";
import { formatCount } from "../../../shared/words.ts";
import { shortHash } from "../project/setup.ts";
import { type Cluster, inNamespace, type KubeObject } from "../services/kubernetes/cluster.ts";
import { usersCluster } from "../services/kubernetes/kubeconfig.ts";
import { finalizerCaution, runningPod } from "../services/kubernetes/terraformer.ts";
import { retryingReads } from "./cli-read.ts";
import { readingOf } from "./read-file.ts";
import type { Reading, Store, Transaction } from "./store.ts";

const KEY = "terraform.tfstate";
const MOST_BYTES = 1 << 20;

interface Place extends Namespace {
  name: string;
  owner?: OwnerReference;
}

const textIn = (object: KubeObject | undefined): string => object?.data?.[KEY] ?? "";

const textOf = (document: StateDocument): string => decode(concat(writeState(document)));

async function get({ context, namespace, name }: Place, signal?: AbortSignal): Promise<KubeObject | undefined> {
  const cluster = await usersCluster(context);
  return retryingReads(() => cluster.get(inNamespace(namespace, "configmaps", name), { signal }), signal);
}

async function read(place: Place, signal?: AbortSignal): Promise<Reading> {
  const text = textIn(await get(place, signal));
  const reading = readingOf(Buffer.from(text.trim() && text));
  return reading.exists
    ? reading
    : { ...reading, caution: await finalizerCaution(await usersCluster(place.context), place) };
}

async function faultIn(place: Place, object: KubeObject | undefined, text: string): Promise<string | undefined> {
  const size = Object.values({ ...object?.data, [KEY]: text }).reduce(
    (total, value) => total + Buffer.byteLength(value),
    0,
  );
  if (size > MOST_BYTES) return `It would hold ${formatCount(size)} bytes, and a ConfigMap's limit is 1 MiB.`;
  const pod = await runningPod(await usersCluster(place.context), place);
  return pod && `The terraformer pod ${pod} is running, and would overwrite this write. Wait until it has finished.`;
}

/** A merge patch leaves the finalizers, the labels and the other keys alone. False means that someone else came first. */
function put(
  cluster: Cluster,
  { namespace, name, owner }: Place,
  object: KubeObject | undefined,
  text: string,
): Promise<boolean> {
  const { resourceVersion, ownerReferences: owners = [] } = object?.metadata ?? {};
  const isNewOwner = owner && !owners.some(({ uid }) => uid === owner.uid);
  const change = {
    metadata: { name, resourceVersion, ownerReferences: isNewOwner ? [...owners, owner] : undefined },
    data: { [KEY]: text },
  };
  return object
    ? cluster.patch(inNamespace(namespace, "configmaps", name), change)
    : cluster.create(inNamespace(namespace, "configmaps"), change);
}

async function begin(place: Place, base: Reading): Promise<Transaction> {
  let current = Buffer.from(base.bytes).toString();
  const changed = (): never => fail("changed", `${place.name} has changed since it was reviewed.`);
  const unchanged = async (text: string): Promise<KubeObject | undefined> => {
    const object = await get(place);
    if (textIn(object).trim() !== current.trim()) changed();
    const fault = await faultIn(place, object, text);
    return fault ? fail("refused", `${place.name}: ${fault}`) : object;
  };
  await unchanged("");

  return {
    backUp: async () => undefined,
    async write(document) {
      const text = textOf(document);
      const object = await unchanged(text);
      const isStored = await put(await usersCluster(place.context), place, object, text).catch(async (error) => {
        if (toFailure(error).code !== "unreachable") throw error;
        // The answer may be all that was lost.
        const now = await get(place).catch(() =>
          fail("interrupted", `It is unknown whether ${place.name} took the write.`),
        );
        if (textIn(now) === text) return true;
        // A timeout is no refusal: the server may still be at work.
        fail("interrupted", `${place.name} has not stored the write, but may yet. ${toFailure(error).message}`);
      });
      if (!isStored) changed();
      current = text;
      return { chunks: [Buffer.from(text)] };
    },
    remove: () => fail("refused", "A ConfigMap can be emptied, but is Gardener's to delete."),
    end: async () => {},
  };
}

function expectStateName(name: string): void {
  if (!/^[a-z0-9][a-z0-9.-]*$/.test(name) || !name.endsWith(STATE_SUFFIX))
    fail(
      "bad-request",
      `A state's ConfigMap is named NAME.PURPOSE${STATE_SUFFIX}, in small letters, digits, - and dots.`,
    );
}

export async function configMapStore(namespace: Namespace, name: string, owner?: OwnerReference): Promise<Store> {
  expectStateName(name);
  const place = { ...namespace, name, owner };
  const { server } = await usersCluster(place.context);
  // A context can be pointed at another cluster under the same name.
  const inSameCluster = async (): Promise<Place> =>
    (await usersCluster(place.context)).server === server
      ? place
      : fail("changed", `${place.context} now names another cluster.`);
  return {
    id: `configmap:${shortHash(server)}/${place.namespace}/${name}`,
    location: `${server} / ${place.namespace} / ${name}`,
    remote: true,
    read: async (signal) => read(await inSameCluster(), signal),
    begin: async (base) => begin(await inSameCluster(), base),
    faultIn: async (document) => faultIn(place, await get(place), textOf(document)),
  };
}

export async function existingConfigMapStore(namespace: Namespace, name: string): Promise<Store> {
  const store = await configMapStore(namespace, name);
  return (await get({ ...namespace, name }))
    ? store
    : fail("not-found", `${namespace.namespace} has no ConfigMap named ${name}.`);
}

export async function configMapStores(namespace: Namespace): Promise<{ name: string; store: Store }[]> {
  const cluster = await usersCluster(namespace.context);
  const found = await cluster.list(inNamespace(namespace.namespace, "configmaps"), { metadataOnly: true });
  const names = found.map(({ metadata }) => metadata.name).filter((name) => name.endsWith(STATE_SUFFIX));
  return Promise.all(names.map(async (name) => ({ name, store: await configMapStore(namespace, name) })));
}

export async function createEmptyConfigMap(namespace: Namespace, name: string, owner?: OwnerReference): Promise<void> {
  expectStateName(name);
  if (!(await put(await usersCluster(namespace.context), { ...namespace, name, owner }, undefined, "")))
    fail("occupied", `${name} exists already, and is left as it is.`);
}
