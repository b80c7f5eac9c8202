import { Injectable } from '@nestjs/common';
import type { Issue } from '../../common/issue.js';
import { paced } from '../../common/pace.js';
import { ModuleBuilds } from '../../editing/module-builds.js';
import { PackageUpkeep } from '../../editing/package-upkeep.js';
import type { Context } from '../../platform/auth/context.js';
import { CatalogCache, type Commit } from '../../platform/database/catalog-cache.js';
import { DomainError, NothingDoneError } from '../../platform/errors/errors.js';
import type { ResourceType } from '../documents/document.js';
import type { Change } from '../history/change-store.js';
import { Recorder } from '../history/recorder.js';
import { FinalWrite } from './final-write.js';
import { type Installs, keyOfRequirements, ModuleWriter } from './module-writer.js';
import { Problems } from './problems.js';
import type { IssuedSecret } from './resource-writer.js';
import { findMissingSecrets, type MissingSecret, settle } from './settle.js';
import { ofType, type Target, type Write } from './target.js';
import { ToolWriter } from './tool-writer.js';

export interface Intent {
  dryRun: boolean;
  /** Reads the catalogue and says what should change. It is called again after an install, or an edit on another replica. */
  plan(problems: Problems): Promise<Target[]>;
  /** Further checks of a document, once it has its secrets. */
  check?(write: Write): Issue[];
  reword?: (type: ResourceType, issue: Issue) => Issue;
  refuse(issues: Issue[]): DomainError;
}

export interface Converged {
  changes: Change[];
  missingSecrets: MissingSecret[];
  warnings: string[];
  issuedSecrets: IssuedSecret[];
}

/** Carries a dry run's outcome out of the transaction that it undoes. */
class Undo extends Error {
  constructor(readonly outcome: Converged) {
    super('A dry run');
  }
}

/**
 * Makes resources what their documents say, all or nothing. An apply and a revert differ only in where the documents
 * come from. Reading, building and installing come first, so that the one transaction is short.
 */
@Injectable()
export class Converger {
  constructor(
    private readonly cache: CatalogCache,
    private readonly modules: ModuleWriter,
    private readonly tools: ToolWriter,
    private readonly finalWrite: FinalWrite,
    private readonly recorder: Recorder,
    private readonly builds: ModuleBuilds,
    private readonly upkeep: PackageUpkeep,
  ) {}

  async converge(caller: Context, intent: Intent): Promise<Converged> {
    // An `If-Match` cannot be about several resources.
    const ctx = { ...caller, ifMatch: undefined };
    const installs: Installs = new Map();
    const releases: (() => void)[] = [];
    try {
      for (;;) {
        const result = await this.cache.hold(ctx, (commit) => this.attempt(ctx, intent, installs, commit));
        if (!Array.isArray(result)) return result;
        // An install may take minutes, during which other edits go on.
        releases.push(this.upkeep.keep(ctx.account.id, result));
        installs.set(keyOfRequirements(result), await this.builds.install(ctx, result));
      }
    } catch (error) {
      if (error instanceof Undo) return error.outcome;
      throw error;
    } finally {
      for (const release of releases) release();
    }
  }

  /** Returns the outcome, or else requirements that must be installed first. */
  private async attempt(
    ctx: Context,
    intent: Intent,
    installs: Installs,
    commit: Commit<Context>,
  ): Promise<Converged | string[]> {
    const requireCaller = watchCaller(ctx);
    const problems = new Problems(intent.reword);
    const targets = await intent.plan(problems);
    const { warnings } = problems;
    const writes = await settleAll(targets, intent, problems);

    const leaving = new Set(
      targets.filter(({ type, wanted }) => type === 'MODULE' && !wanted).map(({ id }) => id),
    );
    const builds = await this.modules.plan(ctx, ofType(writes, 'MODULE'), leaving, installs, problems);
    const waiting = builds.find(({ lock }) => !lock);
    if (waiting && problems.isEmpty) return waiting.version.requirements;
    const missingSecrets = writes.flatMap(findMissingSecrets);
    writes.push(...(await settleAll(await this.tools.findFollowers(ctx, builds, targets), intent, problems)));
    const tools = await this.tools.build(ctx, writes, builds, problems);

    const outcome: Converged = { changes: [], missingSecrets, warnings, issuedSecrets: [] };
    const hasWork =
      tools.length > 0 ||
      targets.some(({ wanted }) => !wanted) ||
      writes.some(({ type, mayDiffer }) => mayDiffer && type !== 'TOOL');
    if (!hasWork && problems.isEmpty) return outcome;
    requireCaller();
    return commit(async (tx) => {
      const issuedSecrets = await this.finalWrite.run(tx, { targets, writes, builds, tools, problems });
      if (!problems.isEmpty) throw intent.refuse(problems.issues);
      const changes = await this.recorder.record(tx);
      requireCaller();
      if (intent.dryRun) throw new Undo({ ...outcome, changes });
      return { ...outcome, changes, issuedSecrets };
    });
  }
}

/** Returns a check that fails once the caller has gone, so that Ctrl-C stops what has not been committed. */
function watchCaller(ctx: Context): () => void {
  let hasLeft = false;
  ctx.onHangUp?.(() => (hasLeft = true));
  return () => {
    if (hasLeft) throw new NothingDoneError('The caller hung up, so nothing was changed');
  };
}

async function settleAll(targets: Target[], intent: Intent, problems: Problems): Promise<Write[]> {
  const writes: Write[] = [];
  for await (const target of paced(targets)) {
    if (!target.wanted || problems.hasFailed(target.type, target.id)) continue;
    const write = settle(target, target.wanted, (message) => problems.warn(message));
    problems.add(write, intent.check?.(write) ?? []);
    writes.push(write);
  }
  return writes;
}
