import { Injectable } from '@nestjs/common';
import type { Context } from '../../platform/auth/context.js';
import { DomainError, InvalidError, summarize } from '../../platform/errors/errors.js';
import { Catalogue } from '../catalogue.js';
import { type Converged, Converger } from '../converge/converger.js';
import { findStrandedSecret } from '../converge/settle.js';
import { toFileIssue } from '../documents/references.js';
import { type ApplyOptions, ApplyPlan } from './apply-plan.js';
import { type Entry, type NameOf, Names } from './config.js';

export interface Applied extends Converged {
  nameOf: NameOf;
  notInFiles: number;
}

/** Makes an account's catalogue what a set of documents says. */
@Injectable()
export class ApplyService {
  constructor(
    private readonly catalogue: Catalogue,
    private readonly converger: Converger,
  ) {}

  async apply(ctx: Context, entries: Entry[], options: ApplyOptions): Promise<Applied> {
    let names: Names;
    let notInFiles = 0;
    const outcome = await this.converger.converge(ctx, {
      dryRun: options.dryRun ?? false,
      plan: async (problems) => {
        names = await Names.read(ctx, this.catalogue);
        const plan = new ApplyPlan(ctx, this.catalogue, names, options, problems);
        const targets = await plan.make(entries);
        ({ notInFiles } = plan);
        return targets;
      },
      check: findStrandedSecret,
      reword: toFileIssue,
      refuse: (issues) =>
        issues.every(({ code }) => code === 'in_use')
          ? new DomainError('conflict', summarize(issues), { issues })
          : new InvalidError(issues),
    });
    return { ...outcome, notInFiles, nameOf: (type, id) => names.of(type, id) };
  }
}
