import type { SearchHit } from "../../../shared/api/browse.ts";
import { searchAddresses, searchValues } from "../../../shared/view/search.ts";
import { withPauses } from "../pausing.ts";
import { copiesFor, shownDocument } from "../session/shown.ts";
import { statesIn } from "../session/slots.ts";
import { loadInBackground } from "../session/states.ts";
import type { Handlers } from "./handlers.ts";

const MOST_HITS = 100;

let latest = 0;

export const searchHandlers = {
  /** A newer search ends this one. States not yet read are read for the next. */
  async search(session, request) {
    const mine = ++latest;
    const query = request.query.trim();
    const slots = query
      ? [...new Set([...session.projects.values()].flatMap(statesIn))].flatMap((id) => session.slots.get(id) ?? [])
      : [];
    loadInBackground(session, slots);
    const states = slots
      .filter(({ reading }) => reading)
      .map(({ store: { id } }) => ({ id, document: shownDocument(session, id) }));
    const searches = [
      ...states.map(({ id, document }) => ({ id, found: searchAddresses(document, query) })),
      ...states.map(({ id, document }) => ({ id, found: searchValues(document, query, copiesFor(session, id)) })),
    ];

    const hits = new Map<string, SearchHit>();
    for (const { id, found } of searches) {
      for await (const hit of withPauses(found, () => mine === latest)) {
        if (hits.size === MOST_HITS) return { hits: [...hits.values()], more: true };
        hits.set(`${id}\n${hit.address}`, { ...hit, state: id });
      }
      if (mine !== latest) return { hits: [], more: true };
    }
    return { hits: [...hits.values()], more: false };
  },
} satisfies Partial<Handlers>;
