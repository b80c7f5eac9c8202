import type { Inputs, RequestTemplate } from '../../templates/definition.js';
import { type Api, readApi } from './api.js';
import type { Context } from './context.js';
import { type ConvertedOperation, convertOperation } from './convert-operation.js';
import { labeller, type Labels } from './describe-operation.js';
import { DocumentError, Unsupported } from './errors.js';
import { listOperations, type Operation, requireMatches, selectOperations } from './operations.js';
import { checkOptions, type ConvertOptions } from './options.js';
import { patternChecker } from './patterns.js';
import { clip, oneLine } from './prose.js';
import type { FetchText } from './references.js';
import { NoServer } from './servers.js';
import { asObject, asText, own } from './values.js';

export { type ConvertOptions, DocumentError, type FetchText };

export type ImportedTool = RequestTemplate & Inputs & Labels;

export interface Conversion {
  title: string;
  /** Every operation of the document, selected or not. */
  operations: string[];
  tools: ImportedTool[];
  skipped: { operation: string; reason: string }[];
  warnings: string[];
}

const MAX_TITLE_CHARS = 256;
const OPERATIONS_NAMED = 3;

/**
 * Turns a Swagger 2.0 or OpenAPI 3 document into tool definitions, or throws a `DocumentError`.
 * `fetchText` is its only way to anything outside `text`.
 */
export async function convertDocument(
  text: string,
  options: ConvertOptions,
  fetchText: FetchText,
): Promise<Conversion> {
  checkOptions(options);
  const api = readApi(text, options.url, fetchText);
  const all = await listOperations(api);
  const converter = new Converter(api, options, labeller(all));
  for (const operation of selectOperations(all, options.operations, options.tags))
    await converter.add(operation);
  return { ...converter.finish(), operations: all.map(({ key }) => key) };
}

class Converter {
  private readonly tools: ImportedTool[] = [];
  private readonly skipped: { operation: string; error: Unsupported }[] = [];
  private readonly advice = new Set<string>();
  /** Each warning once, with the operations that it concerns. */
  private readonly warnings = new Map<string, string[]>();
  private readonly usedBindings = new Set<string>();
  private readonly isUsablePattern: (pattern: string) => boolean;

  constructor(
    private readonly api: Api,
    private readonly options: ConvertOptions,
    private readonly labelsOf: (operation: Operation) => Labels,
  ) {
    this.isUsablePattern = patternChecker(api.effort);
  }

  async add(operation: Operation): Promise<void> {
    const warnings = new Set<string>();
    const convert = (): ConvertedOperation =>
      convertOperation(this.api, operation, this.options, this.context(warnings));
    try {
      const { template, advice } = await this.api.references.withFiles(convert);
      this.tools.push({ ...this.labelsOf(operation), ...template });
      for (const line of advice) this.advice.add(line);
      for (const warning of warnings) this.record(warning, operation.key);
    } catch (error) {
      if (!(error instanceof Unsupported)) throw error;
      this.skipped.push({ operation: operation.key, error });
    }
  }

  finish(): Omit<Conversion, 'operations'> {
    const noServer = this.skipped.find(({ error }) => error instanceof NoServer);
    if (noServer && this.tools.length === 0) {
      throw new DocumentError(noServer.error.message, { pointer: this.api.isSwagger ? '/host' : '/servers' });
    }
    requireMatches('Nothing to bind is named', Object.keys(this.options.bind ?? {}), this.usedBindings);
    const warnings = [...this.warnings].map(
      ([warning, operations]) => `${warning} (${summarise(operations)})`,
    );
    return {
      title: clip(oneLine(asText(asObject(this.api.root.info).title)), MAX_TITLE_CHARS) || 'Untitled API',
      tools: this.tools,
      skipped: this.skipped.map(({ operation, error }) => ({ operation, reason: error.message })),
      warnings: [...this.advice, ...warnings],
    };
  }

  private record(warning: string, operation: string): void {
    const operations = this.warnings.get(warning) ?? [];
    operations.push(operation);
    this.warnings.set(warning, operations);
  }

  private context(warnings: Set<string>): Context {
    return {
      shapes: this.api.shapes,
      effort: this.api.effort,
      warn: (warning) => warnings.add(warning),
      binding: (name) => {
        const binding = own(this.options.bind ?? {}, name);
        if (binding) this.usedBindings.add(name);
        return binding;
      },
      isUsablePattern: (pattern) => {
        const usable = this.isUsablePattern(pattern);
        if (!usable) warnings.add(`The pattern ${clip(pattern, 80)} cannot run on RE2, so it is not checked`);
        return usable;
      },
    };
  }
}

function summarise(operations: string[]): string {
  const more = operations.length - OPERATIONS_NAMED;
  return operations.slice(0, OPERATIONS_NAMED).join(', ') + (more > 0 ? ` and ${more} more` : '');
}
