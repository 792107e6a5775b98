// The work that the window has started in mirrors. Starting more, or closing its dialog, stops what is under way.

import type { Review } from "../../../shared/api/review.ts";
import type { Plan } from "../../../shared/changes/plan.ts";
import { toFailure } from "../../../shared/failure.ts";
import { missingProviders } from "../../../shared/view/code.ts";
import { declaresAnything } from "../project/code.ts";
import type { MirrorOptions } from "../proof/private-root.ts";
import { isSample } from "../sample/create.ts";
import { findCli } from "../terraform/find-cli.ts";
import { movedCode } from "./moved-code.ts";
import { refreshCode } from "./roots.ts";
import type { Session } from "./session.ts";
import { sharedCode } from "./shared-code.ts";

export function startPlanning(session: Session): MirrorOptions {
  session.planning?.abort();
  session.planning = new AbortController();
  return { home: session.vault.home, signal: session.planning.signal };
}

/** What the roots' code says about a plan, and whether there is a CLI and code to prove it with. */
export async function consultCode(
  session: Session,
  plan: Plan,
): Promise<Pick<Review, "needsProof" | "movedCode" | "notices" | "canRepeat">> {
  const { documents, effects } = plan;
  const slots = [...documents.keys()].flatMap((id) => session.slots.get(id) ?? []);
  await Promise.all([...new Set(slots.flatMap(({ root }) => root ?? []))].map((entry) => refreshCode(session, entry)));
  const codeOf = (state: string) => session.slots.get(state)?.root?.code?.value;

  const hasCli = await Promise.all(
    slots.map(
      ({ site }) => site && findCli(site.root).then(Boolean, (error) => toFailure(error).code !== "cli-missing"),
    ),
  );
  // Code that cannot be parsed is still code, and its plan will say what is wrong.
  const hasCode = slots.some(({ root, store }) => root && (!codeOf(store.id) || declaresAnything(codeOf(store.id))));
  const isReal = !slots.some(({ project }) => isSample(session.vault.home, project));

  const notices = slots.flatMap(({ store: { id }, label }) => {
    const code = codeOf(id);
    return code && hasCode
      ? missingProviders(code, id, effects).map(
          (provider) => `The code of ${label} has no configuration for the provider ${provider}.`,
        )
      : [];
  });
  const needsProof = hasCli.includes(true) && hasCode && isReal;
  // A proof says this itself, beside the button that mends it.
  const shared = needsProof ? undefined : await sharedCode(session, plan);
  if (shared) notices.push(shared.text);
  return { needsProof, movedCode: await movedCode(session, effects), notices, canRepeat: shared?.canRepeat };
}
