import { groupBy } from '../../common/lists.js';
import type { Issue } from '../../common/issue.js';
import type { Connection } from './connection.js';
import { checkWiring, type Wiring } from './wiring.js';

/** Gives each issue of a wiring to the first of these connections with which it appears, by the connection's id. */
export function blameConnections(wiring: Wiring, added: Connection[]): Map<number, Issue[]> {
  const byConnection = groupBy(wiring.attachments, ({ connection }) => connection.id);
  const byTarget = groupBy(wiring.attachments, ({ target }) => target);
  const skills = groupBy(wiring.skills, ({ connection }) => connection.id);
  const reported = new Set<string>();
  return new Map(
    added.map(({ id }) => {
      const targets = new Set(byConnection.get(id)?.map(({ target }) => target));
      const attachments = [...targets]
        .flatMap((target) => byTarget.get(target) ?? [])
        .filter(({ connection }) => connection.id <= id);
      const issues = checkWiring({ ...wiring, attachments, skills: skills.get(id) ?? [] });
      const fresh = issues.filter(({ message }) => !reported.has(message));
      for (const { message } of fresh) reported.add(message);
      return [id, fresh];
    }),
  );
}
