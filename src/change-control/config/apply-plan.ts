import { ONE_STATE } from '../../catalog/agents/workflow.js';
import { findRepeats } from '../../common/changes.js';
import { groupBy } from '../../common/lists.js';
import { paced } from '../../common/pace.js';
import type { Context } from '../../platform/auth/context.js';
import { Catalogue, NAMED_TYPES, type NamedType, nameFieldOf, type Stored } from '../catalogue.js';
import { Problems, type Subject } from '../converge/problems.js';
import { keyOf, type Target } from '../converge/target.js';
import type { AgentDoc } from '../documents/agent-document.js';
import type { ConnectionDoc } from '../documents/connection-document.js';
import { type Doc, nounOf, type ResourceId, type ResourceType } from '../documents/document.js';
import { withIds } from '../documents/references.js';
import { type Entry, Names } from './config.js';
import { arrange, matchConnections } from './match-connections.js';

export interface ApplyOptions {
  dryRun?: boolean | null;
  prune?: boolean | null;
  force?: boolean | null;
}

type Identified = Entry & { id: ResourceId };

/** Turns the documents of one apply into targets: it finds the resource that each stands for, and what is left over. */
export class ApplyPlan {
  private readonly ids = new Map<string, ResourceId>();
  private readonly claimed = new Set<string>();

  constructor(
    private readonly ctx: Context,
    private readonly catalogue: Catalogue,
    private readonly names: Names,
    private readonly options: ApplyOptions,
    private readonly problems: Problems,
  ) {}

  async make(entries: Entry[]): Promise<Target[]> {
    const byType = groupBy(entries, ({ type }) => type);
    const identified: Identified[][] = [];
    for (const type of NAMED_TYPES) identified.push(await this.identify(type, byType.get(type) ?? []));
    const pruned = this.options.prune ? await this.findPruned() : [];
    const leaving = new Set(pruned.map(keyOf));

    const targets: Target[][] = [pruned];
    for (const [index, type] of NAMED_TYPES.entries()) {
      const own = identified[index] ?? [];
      const stored = await this.catalogue.read(
        this.ctx,
        type,
        own.map(({ id }) => id),
      );
      for await (const entry of paced(own))
        if (entry.doc) targets.push([this.toTarget(entry, stored.get(entry.id), leaving)]);
      if (type === 'AGENT') targets.push(await this.planConnections(own, pruned, leaving));
    }
    return targets.flat();
  }

  /** A stored resource of that name, else the one that it was renamed from, else a new one. */
  private async identify(type: NamedType, entries: Entry[]): Promise<Identified[]> {
    const stored = this.names.idsOf(type);
    const repeats = new Set(findRepeats(entries.map(({ name }) => name)));
    const unique = entries.filter((entry, index) => {
      const isRepeat = repeats.has(index) && entry.name !== '';
      const repeat = {
        path: [nameFieldOf(type)],
        message: `Another ${nounOf(type)} in the files has this name`,
        code: 'duplicate',
      };
      this.problems.add(entry, isRepeat ? [...entry.issues, repeat] : entry.issues);
      return !isRepeat && entry.name !== '';
    });

    const wanted = new Set(unique.map(({ name }) => name));
    const renamed = new Map<string, Entry>();
    for (const entry of unique) {
      const from = entry.doc?.renamedFrom as string | undefined;
      if (!from || from === entry.name || !stored.has(from)) continue;
      const refuse = (message: string): void =>
        this.problems.add(entry, [{ path: ['renamedFrom'], message, code: 'invalid_reference' }]);
      if (renamed.has(from)) refuse(`"${from}" is renamed twice`);
      else if (!stored.has(entry.name)) renamed.set(from, entry);
      // Otherwise the rename was applied before, and the files have given the old name to another since.
      else if (!wanted.has(from))
        refuse(`Both "${from}" and "${entry.name}" exist. Delete one of them, or take out renamedFrom`);
    }
    const formerNames = new Map([...renamed].map(([from, entry]) => [entry, from]));
    const storedIdOf = (entry: Entry): ResourceId | undefined =>
      renamed.has(entry.name) && !formerNames.has(entry)
        ? undefined
        : stored.get(formerNames.get(entry) ?? entry.name);

    const fresh = (
      await this.catalogue.reserveIds(type, unique.filter((entry) => storedIdOf(entry) === undefined).length)
    ).values();
    return unique.map((entry) => {
      const id = storedIdOf(entry) ?? (fresh.next().value as ResourceId);
      this.ids.set(`${type} ${entry.name}`, id);
      this.claimed.add(keyOf({ type, id }));
      this.names.set(type, id, entry.name);
      if (!entry.doc) this.problems.passOver(type, id);
      return { ...entry, id };
    });
  }

  private async findPruned(): Promise<Target[]> {
    const named = await this.catalogue.findNamedCredentials(this.ctx);
    const targets: Target[] = [];
    for (const type of NAMED_TYPES) {
      const ids = [...this.names.idsOf(type).values()].filter(
        (id) => !this.claimed.has(keyOf({ type, id })) && (type !== 'CREDENTIAL' || named.has(id)),
      );
      for (const [id, current] of await this.catalogue.read(this.ctx, type, ids)) {
        const target = { type, id, name: this.names.of(type, id), path: [], current, wanted: null };
        const held =
          type === 'AGENT' && !this.options.force && (await this.catalogue.findIrreplaceable(this.ctx, id));
        if (held)
          this.problems.add(target, [
            {
              path: ['force'],
              message: `The files lack it, but it has ${held}. To delete those with it, add force`,
              code: 'in_use',
            },
          ]);
        targets.push(target);
      }
    }
    return targets;
  }

  private toTarget(entry: Identified, current: Stored | undefined, leaving: ReadonlySet<string>): Target {
    const { type, id, name, path } = entry;
    const { renamedFrom: _, connections: __, renamedStates, ...doc } = entry.doc as Doc;
    const wanted = this.resolve(
      entry,
      type,
      type === 'TOOL' ? { ...doc, name: doc.name ?? name } : doc,
      leaving,
    );
    const target = { type, id, name, path, current, wanted };
    return type === 'AGENT' && renamedStates
      ? {
          ...target,
          renamedStates: this.findRenamedStates(
            target as Target<'AGENT', AgentDoc>,
            renamedStates as Record<string, string>,
          ),
        }
      : target;
  }

  /** A file still lists a rename after it has been applied, and then the new name is among the stored states. */
  private findRenamedStates(
    agent: Target<'AGENT', AgentDoc>,
    given: Record<string, string>,
  ): Map<string, string> {
    const { states } = agent.wanted?.workflow ?? ONE_STATE;
    for (const [from, to] of Object.entries(given).filter(([, to]) => !states.includes(to)))
      this.problems.add(agent, [
        {
          path: ['renamedStates', from],
          message: `"${to}" is not one of the workflow's states`,
          code: 'invalid_workflow',
        },
      ]);
    const stored = agent.current?.resource.workflow.states ?? [];
    return new Map(
      Object.entries(given).filter(
        ([from, to]) => stored.includes(from) && !(stored.includes(to) && states.includes(from)),
      ),
    );
  }

  /** A name is that of another document, or of a stored resource that keeps its name and is not pruned. */
  private resolve(subject: Subject, type: ResourceType, doc: Doc, leaving: ReadonlySet<string>): Doc {
    return withIds(type, doc, (to, name, path) => {
      const own = this.ids.get(`${to} ${name}`);
      if (own !== undefined) return own;
      const id = this.names.idsOf(to as NamedType).get(name);
      const key = keyOf({ type: to, id: id ?? '' });
      if (id !== undefined && !this.claimed.has(key) && !leaving.has(key)) return id;
      const message =
        id === undefined
          ? `There is no ${nounOf(to)} "${name}", in the files or in the account`
          : leaving.has(key)
            ? `The files lack ${nounOf(to)} "${name}", so it would be pruned`
            : `The files rename ${nounOf(to)} "${name}" to "${this.names.of(to, id)}". Use that name`;
      this.problems.add(subject, [{ path, message, code: 'invalid_reference' }]);
      return undefined;
    });
  }

  /** An agent's file has all of its connections, so a stored one that the file lacks is removed. */
  private async planConnections(
    agents: Identified[],
    pruned: Target[],
    leaving: ReadonlySet<string>,
  ): Promise<Target[]> {
    const owners = [...agents.filter(({ doc }) => doc), ...pruned.filter(({ type }) => type === 'AGENT')];
    const ids = await this.catalogue.findConnectionIds(
      this.ctx,
      owners.map(({ id }) => id),
    );
    const byAgent = groupBy(
      (await this.catalogue.read(this.ctx, 'CONNECTION', ids)).values(),
      ({ resource }): ResourceId => resource.agentId,
    );
    const targets: Target[][] = [];
    for (const agent of owners) {
      const given = (('doc' in agent && agent.doc?.connections) || []) as Doc[];
      targets.push(await this.planConnectionsOf(agent, given, byAgent.get(agent.id) ?? [], leaving));
    }
    return targets.flat();
  }

  private async planConnectionsOf(
    agent: Subject,
    given: Doc[],
    stored: Stored<'CONNECTION'>[],
    leaving: ReadonlySet<string>,
  ): Promise<Target[]> {
    const type = 'CONNECTION';
    const planned: (Subject & { doc: ConnectionDoc })[] = [];
    for await (const [index, doc] of paced(given.entries())) {
      const end = (doc.tool ?? doc.skill ?? doc.builtIn ?? '') as string;
      const subject: Subject = {
        type,
        name: `${agent.name} → ${end}`,
        path: [...agent.path, 'connections', index],
      };
      const resolved = this.resolve(subject, type, doc, leaving);
      const isResolved = (!doc.tool || resolved.toolId) && (!doc.skill || resolved.skillId);
      if (isResolved) planned.push({ ...subject, doc: { agentId: agent.id as string, ...resolved } });
    }
    const matches = matchConnections(
      planned.map(({ doc }) => doc),
      stored,
    );
    const fresh = (await this.catalogue.reserveIds(type, matches.filter((match) => !match).length)).values();
    const rows = matches.map(
      (match) => match?.resource ?? { id: fresh.next().value as number, position: null },
    );
    const positions = arrange(rows);
    const kept = new Set(matches);
    return [
      ...planned.map(({ name, path, doc }, index): Target => ({
        ...{ type, id: rows[index]?.id as number, name, path, current: matches[index] },
        wanted: { ...doc, position: positions[index] },
      })),
      ...stored
        .filter((current) => !kept.has(current))
        .map((current): Target => ({
          type,
          id: current.id,
          name: current.name,
          path: agent.path,
          current,
          wanted: null,
        })),
    ];
  }
}
