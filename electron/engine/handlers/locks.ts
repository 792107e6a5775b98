import type { LockView } from "../../../shared/api/overview.ts";
import { fail, type LockHolder, toFailure } from "../../../shared/failure.ts";
import { describeLock } from "../../../shared/words.ts";
import { isActive } from "../runs/run.ts";
import { expectWritable, type Session, type Slot, slotOf } from "../session/session.ts";
import { reload } from "../session/states.ts";
import type { Handlers } from "./handlers.ts";

const UNNAMED =
  "The backend does not tell this lock's ID, so it cannot be told from a newer one. Release it with the backend's own tools.";

const isSameLock = (a: LockHolder, b: LockHolder): boolean =>
  a.id === b.id && a.who === b.who && a.operation === b.operation && a.created === b.created;

async function lockNow(session: Session, slot: Slot): Promise<LockView> {
  const { lock = fail("refused", slot.store.notice ?? `Nothing locks ${slot.label}.`) } = slot.store;
  const holder = await lock.holder();
  if (slot.store.remote) slot.lock = holder;
  session.changed();
  if (holder && isActive(slot.run))
    return { holder, advice: "Terraform is running here, in the Run tab. Stop it there." };
  return { holder, advice: holder && (lock.advice?.(holder) ?? (holder.id ? undefined : UNNAMED)) };
}

export const lockHandlers = {
  lock: (session, { state }) => lockNow(session, slotOf(session, state)),

  /** A CLI's exit status proves nothing here, so the answer is what the backend says afterwards. */
  async forceUnlock(session, { state, holder: shown }) {
    const slot = slotOf(session, state);
    expectWritable(session, slot);
    if (session.applying) fail("refused", "Wait until the Apply has finished.");
    const { holder, advice } = await lockNow(session, slot);
    if (!holder) return "The lock had already been released.";
    if (!isSameLock(holder, shown))
      fail("changed", `That lock is gone, and a new one is left alone. ${describeLock(holder)}`);
    if (advice) fail("refused", advice);

    const refusal = await slot.store.lock?.release?.(holder).catch(toFailure);
    const { holder: after } = await lockNow(session, slot);
    if (after && isSameLock(after, holder))
      fail("refused", `The lock is still there. ${refusal?.message ?? ""}`.trim());
    void reload(session, slot);
    return after
      ? `That lock is released, and another has been taken since. ${describeLock(after)}`
      : "The lock is released.";
  },
} satisfies Partial<Handlers>;
