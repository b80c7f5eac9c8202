import type { Tool } from '../../catalog/tools/tool.js';
import { groupBy } from '../../common/lists.js';
import type { HttpDefinition } from '../../tool-kinds/http/http-kind.js';
import type { ImportedTool } from '../openapi-import/convert-document.js';
import type { Recalled } from '../openapi-import/recall.js';
import { Base } from './base.js';
import { variablePart } from './parts.js';
import type { Sides } from './sides.js';

type HttpTool = Tool<HttpDefinition>;

/** The tools that earlier imports of one source made. */
export class EarlierImports {
  private readonly byOperation: Map<string, HttpTool>;
  /** The values of the secret variables that `bind` made, for operations that come to need them. */
  private readonly secrets = new Map<string, string>();

  constructor(readonly tools: Tool[]) {
    // A copy of a tool's file names the same operation. The oldest tool is the one that imports update.
    const grouped = groupBy(tools as HttpTool[], ({ imported }) => imported?.operation ?? '');
    this.byOperation = new Map([...grouped].map(([operation, [oldest]]) => [operation, oldest as HttpTool]));
    for (const { definition, imported } of tools) {
      if (!Object.values(imported?.options.bind ?? {}).some((binding) => 'secret' in binding)) continue;
      for (const { name, source, secret, value } of definition.environment)
        if (source === 'TOOL' && secret && value !== undefined) this.secrets.set(name, value);
    }
  }

  toolOf(operation: string): HttpTool | undefined {
    return this.byOperation.get(operation);
  }

  /** Each tool keeps its own options. A new operation gets those of all the others, so that nothing bound is handed to the model. */
  recall(): Recalled {
    const entries = [...this.byOperation].map(
      ([operation, tool]) => [operation, tool.imported?.options ?? {}] as const,
    );
    const bindings = entries.flatMap(([, { bind = {} }]) => Object.entries(bind));
    // An earlier release's value is recorded as a secret on each tool that does not show it, so a readable one wins.
    const ranked = [...bindings, ...bindings.filter(([, binding]) => !('secret' in binding))];
    const baseUrl = entries.at(-1)?.[1].baseUrl;
    return {
      byOperation: Object.fromEntries(entries),
      forNew: { baseUrl, bind: ranked.length > 0 ? Object.fromEntries(ranked) : undefined },
    };
  }

  /** Gives values to the variables that stand for secrets which were bound earlier, and says which have none. */
  fillSecrets(
    document: ImportedTool,
    isBindGiven: boolean,
  ): { document: ImportedTool } & Pick<Sides, 'givenSecrets' | 'lostSecrets'> {
    const current = this.toolOf(document.operation);
    const environment = document.environment.map((variable) =>
      variable.source === 'TOOL'
        ? { ...variable, value: variable.value ?? this.secrets.get(variable.name) }
        : variable,
    );
    const bound = environment.filter(({ source }) => source === 'TOOL');
    const isKnown = (name: string): boolean =>
      current !== undefined &&
      (current.definition.environment.some((own) => own.name === name) ||
        Base.parse(current.imported?.base).surelyHas(variablePart(name)));
    // The record may hold a value that only the document shows to be a secret. It must move to its variable now.
    const given = document.environment.filter(
      ({ name, value }) => value !== undefined && (isBindGiven || !isKnown(name)),
    );
    return {
      document: { ...document, environment },
      givenSecrets: new Set(given.map(({ name }) => name)),
      lostSecrets: new Set(
        bound.filter(({ name, value }) => value === undefined && !isKnown(name)).map(({ name }) => name),
      ),
    };
  }
}
