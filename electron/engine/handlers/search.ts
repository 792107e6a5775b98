import { setImmediate } from "node:timers/promises";
import type { SearchHit } from "../../../shared/api/browse.ts";
import { searchAddresses, searchValues } from "../../../shared/view/search.ts";
import { copiesFor, shownDocument } from "../session/shown.ts";
import { loadInBackground } from "../session/states.ts";
import type { Handlers } from "./handlers.ts";

const MOST_HITS = 100;
/** Other requests get a turn this often, so a long search never holds up typing. */
const TURN_MS = 8;

let latest = 0;

export const searchHandlers = {
  /** A newer search ends this one. States not yet read are named, and read for the next. */
  async search(session, request) {
    const mine = ++latest;
    const query = request.query.trim();
    const slots = query ? [...session.slots.values()] : [];
    loadInBackground(session, slots);
    const skipped = slots.filter(({ reading }) => !reading).map(({ label }) => label);
    const states = slots
      .filter(({ reading }) => reading)
      .map(({ store: { id } }) => ({ id, document: shownDocument(session, id) }));
    const searches = [
      ...states.map(({ id, document }) => ({ id, found: searchAddresses(document, query) })),
      ...states.map(({ id, document }) => ({ id, found: searchValues(document, query, copiesFor(session, id)) })),
    ];

    const hits = new Map<string, SearchHit>();
    let turnEnds = performance.now() + TURN_MS;
    for (const { id, found } of searches) {
      for (const hit of found) {
        if (hit && hits.size === MOST_HITS) return { hits: [...hits.values()], more: true, skipped };
        if (hit) hits.set(`${id}\n${hit.address}`, { ...hit, state: id });
        if (performance.now() < turnEnds) continue;
        await setImmediate();
        if (mine !== latest) return { hits: [], more: true, skipped };
        turnEnds = performance.now() + TURN_MS;
      }
    }
    return { hits: [...hits.values()], more: false, skipped };
  },
} satisfies Partial<Handlers>;
