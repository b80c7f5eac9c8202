import { Injectable } from '@nestjs/common';
import { hash } from 'node:crypto';
import { isSameJson, toCanonicalJson } from '../../common/json.js';
import type { Context } from '../../platform/auth/context.js';
import { DomainError, InvalidError, refuseIfAny } from '../../platform/errors/errors.js';
import {
  type Analysis,
  collectRequirements,
  Sandbox,
  SandboxError,
  type SourceFile,
  type Tenant,
} from '../../platform/sandbox/index.js';
import type { ModuleInput, ModuleSource, Version } from './code-module.js';
import { ModuleGraph } from './module-graph.js';
import { mergeSource } from './module-source.js';
import { type CodeModule, ModulesService } from './modules.service.js';

/** Stands for a module that is not stored yet. */
export const NEW_MODULE = 0;

/** What a write would make of a module, and of each module that imports it. */
export interface Plan {
  source: ModuleSource;
  isUnchanged: boolean;
  version: Version;
  dependents: Map<number, Version>;
  /** The alerts that those modules do not have now. */
  warnings: string[];
  /** The account's modules as the plan saw them. */
  basis: CodeModule[];
}

export function tenantOf({ account }: Context): Tenant {
  return { accountId: account.id, trusted: account.isFirst };
}

/** Analyses code. That takes a worker, so it is done before an edit opens. */
@Injectable()
export class ModulePlanner {
  constructor(
    private readonly modules: ModulesService,
    private readonly sandbox: Sandbox,
  ) {}

  /** Reports faults in the code as alerts. */
  async analyze(ctx: Context, input: ModuleInput, declaredEnvironment?: string[]): Promise<Analysis> {
    const source = mergeSource(undefined, input);
    const graph = new ModuleGraph([...(await this.modules.findAll(ctx)), { ...source, id: NEW_MODULE }]);
    const dependencies = await Promise.all(
      graph.dependenciesOf(NEW_MODULE).map((id) => this.modules.readSource(ctx, id)),
    );
    return (await this.assemble(ctx, source, dependencies, declaredEnvironment)).analysis;
  }

  /** Throws where the code has an error. */
  async plan(ctx: Context, id: number, input: ModuleInput): Promise<Plan> {
    const basis = await this.modules.findAll(ctx);
    const current = id === NEW_MODULE ? undefined : await this.modules.readSource(ctx, id);
    const source = mergeSource(current, input);
    const graph = new ModuleGraph([...basis, { ...source, id }]);
    const sourceOf = async (each: number): Promise<ModuleSource> =>
      each === id ? source : this.modules.readSource(ctx, each);
    const versionOf = (each: number): Promise<Version> => this.versionOf(ctx, each, graph, sourceOf);

    const version = await versionOf(id);
    refuseErrors(version);
    const dependents = new Map<number, Version>();
    const warnings: string[] = [];
    const dependentIds = graph.dependentsOf(id);
    for (const dependent of basis.filter((module) => dependentIds.includes(module.id))) {
      const rebuilt = await versionOf(dependent.id);
      dependents.set(dependent.id, rebuilt);
      warnings.push(...(await this.findNewAlerts(ctx, dependent, rebuilt)));
    }
    return { source, isUnchanged: isSameJson(source, current), version, dependents, warnings, basis };
  }

  /** A module's code with that of its dependencies, as `sourceOf` gives them. */
  async versionOf(
    ctx: Context,
    id: number,
    graph: ModuleGraph,
    sourceOf: (id: number) => Promise<ModuleSource>,
  ): Promise<Version> {
    const dependencies = await Promise.all(graph.dependenciesOf(id).map(sourceOf));
    return (await this.assemble(ctx, await sourceOf(id), dependencies)).version;
  }

  private async findNewAlerts(
    ctx: Context,
    { id, name }: CodeModule,
    { alerts }: Version,
  ): Promise<string[]> {
    const { serving, pending } = await this.modules.readVersions(ctx, id);
    const known = new Set((pending ?? serving)?.alerts.map(toCanonicalJson));
    return alerts
      .filter((alert) => !known.has(toCanonicalJson(alert)))
      .map(({ file, line, message }) => `Module "${name}", ${file}:${line}: ${message}`);
  }

  private async assemble(
    ctx: Context,
    source: ModuleSource,
    dependencies: ModuleSource[],
    declaredEnvironment?: string[],
  ): Promise<{ analysis: Analysis; version: Version }> {
    const own = source.files.map(({ name, content }) => ({ name, content }));
    const dependencyFiles = dependencies.flatMap(toImportable);
    const dependencyRequirements = dependencies.flatMap(
      (each) => collectRequirements(each.requirements, each.files).requirements,
    );
    const input = {
      files: own,
      requirements: source.requirements,
      dependencyFiles,
      dependencyRequirements,
      declaredEnvironment,
    };
    const analysis = await this.sandbox.analyze(tenantOf(ctx), input).catch(refuseAnalysis);

    // Where two files share a name, the nearer one is the one imported.
    const files = [
      ...new Map([...own, ...dependencyFiles].reverse().map((file) => [file.name, file])).values(),
    ];
    const requirements = [...new Set([...analysis.requirements, ...dependencyRequirements])].sort();
    const key = hash('sha256', JSON.stringify(files), 'base64url');
    return {
      analysis,
      version: { key, files, requirements, functions: analysis.functions, alerts: analysis.alerts },
    };
  }
}

export function refuseErrors({ alerts }: Version): void {
  refuseIfAny(
    alerts
      .filter(({ severity }) => severity === 'ERROR')
      .map(({ file, line, message, code }) => ({
        path: ['files', file, line],
        message: `${file}:${line}: ${message}`,
        code,
      })),
  );
}

function toImportable({ name: moduleName, isolated, files }: ModuleSource): SourceFile[] {
  return files
    .filter(({ name }) => name.toLowerCase() !== 'requirements.txt')
    .map(({ name, content }) => ({ name: isolated ? `${moduleName}/${name}` : name, content }));
}

function refuseAnalysis(error: unknown): never {
  if (!(error instanceof SandboxError)) throw error;
  if (error.code === 'sandbox_unavailable')
    throw new DomainError('unavailable', error.message, { reason: error.code });
  throw InvalidError.at(['files'], error.message, error.code);
}
