import type { MoveObstacle, MovePreview } from "../../../shared/api/browse.ts";
import type { MoveRequest } from "../../../shared/api/requests.ts";
import type { ChangeOf, Destination, Movable } from "../../../shared/changes/change.ts";
import {
  destinationOf,
  formatDestination,
  isInsideItself,
  numbered,
  outermost,
} from "../../../shared/changes/destination.ts";
import { noticesOf } from "../../../shared/changes/notices.ts";
import { outcomeOf } from "../../../shared/changes/outcome.ts";
import { attempt, type Replay } from "../../../shared/changes/replay.ts";
import { FailureError, fail } from "../../../shared/failure.ts";
import { parseAddress } from "../../../shared/state/address.ts";
import { describeTargets, formatTarget, type Target, targetId } from "../../../shared/state/target.ts";
import { labelIn, type Session } from "../session/session.ts";
import { expectChangeable, replaySteps, stage, stagedPreview } from "../session/staging.ts";
import { loadedState } from "../session/states.ts";
import type { Handlers } from "./handlers.ts";

type Move = ChangeOf<"move">;

const PAIRS_SHOWN = 200;

function parseModule(text: string | undefined): string | undefined {
  if (!text?.trim()) return text?.trim();
  const address = parseAddress(text);
  return address.type === undefined
    ? address.module
    : fail("bad-request", `${text} is not a module address, such as module.network.`);
}

function moveFor(request: MoveRequest, target: Target, module: string | undefined): Move {
  if (target.scope === "object") fail("refused", "A deposed object moves only with its instance.");
  const { state, toState, addresses } = request;
  const typed = addresses?.[targetId(target)];
  if (typed === undefined && state === toState && isInsideItself(target, module))
    fail("refused", "A module cannot be dropped into itself.");
  const to = typed === undefined ? destinationOf(target, module) : parseAddress(typed);
  return { kind: "move", state, toState, target, to };
}

const staysPut = ({ state, toState, target, to }: Move): boolean =>
  state === toState && formatDestination(to) === formatTarget(target);

/** Also takes each address, so that no two clashes are offered the same one. Thousands may want the same. */
function freeAddressTaker(replay: Replay): (move: Move) => string {
  const lastTried = new Map<string, number>();
  return (move) => {
    const wanted = formatDestination(move.to);
    for (let number = (lastTried.get(wanted) ?? 1) + 1; ; number++) {
      const to = numbered(move.to, number);
      lastTried.set(wanted, number);
      if (attempt(replay, { ...move, to })?.code !== "occupied") return formatDestination(to);
    }
  };
}

const landingOf = (target: Movable, to: Destination): Target =>
  to.type === undefined
    ? { scope: "module", module: to.module }
    : { ...to, scope: target.scope === "resource" ? "resource" : "instance" };

function labelFor(
  session: Session,
  { state, toState }: MoveRequest,
  moves: readonly Move[],
  module: string | undefined,
  subject: string,
): string {
  const [only] = moves.length === 1 ? moves : [];
  const renamed =
    only && formatDestination(only.to) !== formatDestination(destinationOf(only.target, module))
      ? formatDestination(only.to)
      : "";
  if (renamed && state === toState) return `Rename ${subject} to ${renamed}`;
  const where = renamed ? ` as ${renamed}` : module ? ` into ${module}` : module === "" ? " into the root module" : "";
  if (state === toState) return `Move ${subject}${where}`;
  const label = labelIn(session)(toState);
  return where && !renamed ? `Move ${subject}${where} of ${label}` : `Move ${subject} to ${label}${where}`;
}

async function tryMoves(session: Session, request: MoveRequest): Promise<{ preview: MovePreview; moves: Move[] }> {
  await Promise.all([request.state, request.toState].map((state) => loadedState(session, state)));
  expectChangeable(session, [request.state, request.toState]);
  const module = parseModule(request.module);
  const targets = outermost(request.targets);
  const replay = replaySteps(session);
  const takeFreeAddress = freeAddressTaker(replay);
  const moves: Move[] = [];
  const obstacles: MoveObstacle[] = [];
  for (const target of targets) {
    const obstacle = { id: targetId(target), address: formatTarget(target) };
    try {
      const move = moveFor(request, target, module);
      if (staysPut(move)) continue;
      const failure = attempt(replay, move);
      if (!failure) moves.push(move);
      else
        obstacles.push({
          ...obstacle,
          message: failure.message,
          suggestion: failure.code === "occupied" ? takeFreeAddress(move) : undefined,
        });
    } catch (error) {
      if (!(error instanceof FailureError)) throw error;
      obstacles.push({ ...obstacle, message: error.message });
    }
  }
  if (moves.length + obstacles.length === 0)
    fail("refused", targets.length === 1 ? "It is there already." : "They are there already.");

  const known = new Set(noticesOf(stagedPreview(session).effects));
  const preview = {
    label: labelFor(
      session,
      request,
      moves,
      module,
      describeTargets(obstacles.length > 0 ? targets : moves.map(({ target }) => target)),
    ),
    obstacles,
    notices: noticesOf(outcomeOf(replay).effects).filter((notice) => !known.has(notice)),
    count: moves.length,
    pairs: moves
      .slice(0, PAIRS_SHOWN)
      .map(({ target, to }): [string, string] => [formatTarget(target), formatDestination(to)]),
    landing: moves[0] && landingOf(moves[0].target, moves[0].to),
  };
  return { preview, moves };
}

export const moveHandlers = {
  previewMove: async (session, request) => (await tryMoves(session, request)).preview,

  /** Stages nothing while there are obstacles. */
  async stageMove(session, request) {
    const { preview, moves } = await tryMoves(session, request);
    if (preview.obstacles.length === 0) await stage(session, { label: preview.label, changes: moves });
    return preview;
  },
} satisfies Partial<Handlers>;
