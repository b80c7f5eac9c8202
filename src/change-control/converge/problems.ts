import type { Issue } from '../../common/issue.js';
import { DomainError } from '../../platform/errors/errors.js';
import { nounOf, type ResourceId, type ResourceType } from '../documents/document.js';
import { findReferences } from '../documents/references.js';
import { keyOf, type Target } from './target.js';

export type Subject = Pick<Target, 'type' | 'name' | 'path'> & { id?: ResourceId };

const MAX_ISSUES = 1000;

/** Gathers all that is wrong with an apply or a revert, so that it can be told at once. */
export class Problems {
  readonly issues: Issue[] = [];
  readonly warnings: string[] = [];
  private readonly failed = new Set<string>();

  constructor(private readonly reword: (type: ResourceType, issue: Issue) => Issue = (_, issue) => issue) {}

  get isEmpty(): boolean {
    return this.issues.length === 0;
  }

  add({ type, id, name, path }: Subject, issues: Issue[]): void {
    if (id !== undefined && issues.length > 0) this.passOver(type, id);
    for (const issue of issues
      .slice(0, MAX_ISSUES - this.issues.length)
      .map((each) => this.reword(type, each))) {
      const subject = type.charAt(0) + nounOf(type).slice(1) + (name && ` "${name}"`);
      this.issues.push({ ...issue, path: [...path, ...issue.path], message: `${subject}: ${issue.message}` });
    }
  }

  warn(message: string): void {
    if (this.warnings.length < MAX_ISSUES) this.warnings.push(message);
  }

  passOver(type: ResourceType, id: ResourceId): void {
    this.failed.add(keyOf({ type, id }));
  }

  hasFailed(type: ResourceType, id: ResourceId | null): boolean {
    return id !== null && this.failed.has(keyOf({ type, id }));
  }

  /** Does one resource's work and notes why it was refused. What refers to a resource that failed is passed over, since its problems would only repeat that one. */
  async attempt<T>(target: Target, work: () => T | Promise<T>): Promise<T | undefined> {
    const references = this.isEmpty || !target.wanted ? [] : findReferences(target.type, target.wanted);
    if ([target, ...references].some(({ type, id }) => this.hasFailed(type, id)))
      return void this.passOver(target.type, target.id);
    try {
      return await work();
    } catch (error) {
      if (!(error instanceof DomainError) || (error.code !== 'bad_request' && error.code !== 'conflict'))
        throw error;
      this.add(target, error.details?.issues ?? [{ path: [], message: error.message, code: 'in_use' }]);
      return undefined;
    }
  }
}
