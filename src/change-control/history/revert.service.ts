import { Injectable } from '@nestjs/common';
import { groupBy } from '../../common/lists.js';
import type { Context } from '../../platform/auth/context.js';
import { DomainError, summarize } from '../../platform/errors/errors.js';
import { Catalogue, inChunks, type Stored } from '../catalogue.js';
import { type Converged, Converger } from '../converge/converger.js';
import { Problems } from '../converge/problems.js';
import type { Target } from '../converge/target.js';
import { findChangedFields, isSameButForSecrets } from '../documents/differences.js';
import { nounOf, omitDefaults } from '../documents/document.js';
import { withhold } from '../documents/forms.js';
import { type Change, ChangeStore, type ChangeSummary } from './change-store.js';
import { HistoryService } from './history.service.js';
import { toResourceId } from './recorder.js';

export interface RevertOptions {
  dryRun?: boolean | null;
  /** Takes back all that the change's request changed. */
  batch?: boolean | null;
}

/** Takes changes back, as new changes. */
@Injectable()
export class RevertService {
  constructor(
    private readonly history: HistoryService,
    private readonly store: ChangeStore,
    private readonly catalogue: Catalogue,
    private readonly converger: Converger,
  ) {}

  async revert(ctx: Context, id: number, { dryRun, batch }: RevertOptions): Promise<Converged> {
    const change = await this.history.getSummary(ctx, id);
    refuseIrreversible(change);
    const together = await this.store.find(
      ctx,
      { accountId: ctx.account.id, batchId: change.batchId },
      batch ? undefined : 2,
    );
    const chosen = batch ? together.reverse() : [change];
    const reversible = chosen.filter((each) => !isRevokedKey(each));
    // An edit of an account takes that account's turn, though its history is the operators'.
    const scope =
      change.resourceType === 'ACCOUNT'
        ? { ...ctx, account: { ...ctx.account, id: Number(change.resourceId) } }
        : ctx;

    const outcome = await this.converger.converge(scope, {
      dryRun: dryRun ?? false,
      plan: (problems) => this.plan(scope, reversible, problems),
      refuse(issues) {
        const advice =
          !batch && together.length > 1
            ? '. Its request changed more than this, which batch takes back together'
            : '';
        const reason = issues.some(({ code }) => code === 'changed_since') ? 'stale' : undefined;
        return new DomainError('conflict', `Nothing was reverted. ${summarize(issues)}${advice}`, {
          issues,
          reason,
        });
      },
    });
    const warnings = [
      ...(reversible.length < chosen.length ? ['Keys are never brought back. Create new ones.'] : []),
      ...(outcome.changes.length === 0
        ? ["There was nothing to put back, since a revert keeps today's secrets."]
        : []),
    ];
    return { ...outcome, warnings: [...outcome.warnings, ...warnings] };
  }

  private async plan(ctx: Context, summaries: ChangeSummary[], problems: Problems): Promise<Target[]> {
    const targets: Target[] = [];
    for (const [type, ofType] of groupBy(summaries, ({ resourceType }) => resourceType)) {
      for (const chunk of inChunks(type, ofType)) {
        const ids = chunk.map(({ resourceId }) => toResourceId(type, resourceId));
        const stored = await this.catalogue.read(ctx, type, ids);
        const latest = await this.store.findLatest(ctx, (chunk[0] as ChangeSummary).accountId, type, ids);
        for (const change of await this.store.withStates(ctx, chunk)) {
          const target = toTarget(
            change,
            stored.get(toResourceId(type, change.resourceId)),
            latest.get(change.resourceId),
          );
          const conflict = findConflict(change, target.current);
          if (conflict) problems.add(target, [{ path: [], message: conflict, code: 'changed_since' }]);
          targets.push(target);
        }
      }
    }
    await this.protectAgents(ctx, targets, problems);
    return targets;
  }

  /** Deleting an agent takes with it what came later, which its creation did not touch. */
  private async protectAgents(ctx: Context, targets: Target[], problems: Problems): Promise<void> {
    const leaving = new Set(
      targets.filter(({ type, wanted }) => type === 'CONNECTION' && !wanted).map(({ id }) => id),
    );
    for (const target of targets.filter(({ type, wanted }) => type === 'AGENT' && !wanted)) {
      const isConnected = (await this.catalogue.findConnectionIds(ctx, [target.id])).some(
        (id) => !leaving.has(id),
      );
      const held = (await this.catalogue.findIrreplaceable(ctx, target.id)) ?? (isConnected && 'connections');
      if (held)
        problems.add(target, [
          {
            path: [],
            message: `It has ${held} by now. Delete it yourself, if those should go too`,
            code: 'in_use',
          },
        ]);
    }
  }
}

function isRevokedKey({ resourceType, action }: ChangeSummary): boolean {
  return resourceType === 'KEY' && action === 'DELETED';
}

function refuseIrreversible(change: ChangeSummary): void {
  const refuse = (message: string): DomainError =>
    new DomainError('conflict', message, { reason: 'irreversible' });
  if (isRevokedKey(change)) throw refuse('A key is never brought back. Create a new one');
  if (change.action !== 'CREATED') return;
  if (change.resourceType === 'ACCOUNT') throw refuse('An account cannot be deleted');
  if (change.apiKeyId === null)
    throw refuse(
      `This entry only notes how the ${nounOf(change.resourceType)} was found. Nothing came before it`,
    );
}

function findTouched({ previous, state }: Change): string[] {
  return findChangedFields(previous.doc ?? {}, state.doc ?? {}, isSameButForSecrets);
}

function findConflict(change: Change, current?: Stored): string | undefined {
  if (!change.state.doc) return current && 'It has been brought back since';
  if (!current) return 'It has been deleted since';
  const changed = findChangedFields(
    change.state.doc,
    withhold(change.resourceType, current.doc),
    isSameButForSecrets,
  );
  const touched = findTouched(change);
  const both = change.previous.doc ? changed.filter((field) => touched.includes(field)) : changed;
  return both.length > 0
    ? `${both.join(', ')} ${both.length > 1 ? 'have' : 'has'} changed again since`
    : undefined;
}

function toTarget(change: Change, current?: Stored, latest?: ChangeSummary): Target {
  const { resourceType: type, name, previous, state } = change;
  const putBack = Object.fromEntries(findTouched(change).map((field) => [field, previous.doc?.[field]]));
  return {
    ...{ type, id: toResourceId(type, change.resourceId), name, path: [], current },
    wanted:
      previous.doc && (current ? omitDefaults({ ...withhold(type, current.doc), ...putBack }) : previous.doc),
    // So that an old revision never means two things, to an `If-Match` or in the log.
    firstRevision: (latest?.revision ?? 0) + 1,
    renamedSecrets: findRenamedSecrets(change),
    renamedStates: new Map(state.renamedStates?.map(([from, to]) => [to, from])),
  };
}

/** The place to which the change moved each secret, as a rename of its variable does. */
function findRenamedSecrets({ previous, state }: Change): Map<string, string> {
  const arrived = groupBy(
    Object.entries(state.digests).filter(([place, digest]) => previous.digests[place] !== digest),
    ([, digest]) => digest,
  );
  return new Map(
    Object.entries(previous.digests).flatMap(([place, digest]) => {
      const moved = state.digests[place] === digest ? undefined : arrived.get(digest)?.shift();
      return moved ? [[place, moved[0]] as const] : [];
    }),
  );
}
