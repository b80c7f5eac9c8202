import { Injectable } from '@nestjs/common';
import { setImmediate as yieldToCalls } from 'node:timers/promises';
import { CredentialsService } from '../catalog/credentials/credentials.service.js';
import type { Imported, Tool, ToolDraft, ToolInput } from '../catalog/tools/tool.js';
import { type NewTool, ToolsService } from '../catalog/tools/tools.service.js';
import { toStorable } from '../common/text.js';
import { ToolUsageService, type UsedTool } from '../insights/tool-usage.service.js';
import type { Context } from '../platform/auth/context.js';
import { CatalogCache } from '../platform/database/catalog-cache.js';
import { Database } from '../platform/database/database.js';
import { InvalidError } from '../platform/errors/errors.js';
import type { Header } from '../templates/definition.js';
import { buildHttpTool } from '../tool-kinds/http/build-http-tool.js';
import type { HttpDefinition } from '../tool-kinds/http/http-kind.js';
import type { Conversion, ConvertOptions, ImportedTool } from './openapi-import/convert-document.js';
import { DocumentReader } from './openapi-import/document-reader.js';
import { WiringChecks } from './wiring-checks.js';

export const IMPORT_CHANGES = ['CREATED', 'UPDATED', 'UNCHANGED'] as const;

export interface ImportRequest extends ConvertOptions {
  document?: string;
  source?: string;
  credentialId?: number;
  dryRun?: boolean;
}

export interface ImportReport extends Pick<Conversion, 'skipped' | 'warnings'> {
  source: string;
  tools: (UsedTool & { change: (typeof IMPORT_CHANGES)[number] })[];
}

const TOOLS_BETWEEN_YIELDS = 25;

/** Turns a document into tools, all or nothing, and updates in place those that it made before. */
@Injectable()
export class ImportService {
  constructor(
    private readonly reader: DocumentReader,
    private readonly db: Database,
    private readonly cache: CatalogCache,
    private readonly tools: ToolsService,
    private readonly credentials: CredentialsService,
    private readonly checks: WiringChecks,
    private readonly usage: ToolUsageService,
  ) {}

  async import(
    ctx: Context,
    { document, source, credentialId, dryRun, ...options }: ImportRequest,
  ): Promise<ImportReport> {
    let conversion = await this.reader.read(ctx, document, options);
    const importSource = source ?? toStorable(conversion.title);
    // Forgetting `bind` the second time must not hand a parameter to the model, nor `baseUrl` move the tools.
    const selected = new Set(conversion.tools.map(({ operation }) => operation));
    const earlier = (await this.tools.find(ctx, { importSource })).findLast(({ imported }) =>
      selected.has(imported?.operation ?? ''),
    );
    const { bind, baseUrl } = { ...earlier?.imported?.options, ...options };
    if (bind !== options.bind || baseUrl !== options.baseUrl)
      conversion = await this.reader.read(ctx, document, { ...options, bind, baseUrl });

    return this.cache.edit(ctx, (tx) => {
      const store = (): Promise<ImportReport> =>
        this.store(tx, conversion, importSource, { bind, baseUrl }, credentialId);
      return dryRun ? this.db.rehearse(tx, store) : store();
    });
  }

  private async store(
    tx: Context,
    conversion: Conversion,
    source: string,
    options: Imported['options'],
    credentialId?: number,
  ): Promise<ImportReport> {
    if (credentialId) await this.credentials.getReferenced(tx, credentialId, ['credentialId']);
    const earlier = (await this.tools.find(tx, { importSource: source })) as Tool<HttpDefinition>[];
    const byOperation = new Map(earlier.map((tool) => [tool.imported?.operation, tool]));
    const skipped = [...conversion.skipped];
    const added: NewTool[] = [];
    const updated: Tool[] = [];

    for (const [index, operation] of conversion.tools.entries()) {
      if (index % TOOLS_BETWEEN_YIELDS === 0) await yieldToCalls();
      const current = byOperation.get(operation.operation);
      const draft = toDraft(operation, current, credentialId);
      const imported = {
        operation: operation.operation,
        description: operation.description,
        headerKeys: keysOf(operation.headers),
        options,
      };
      if (typeof draft === 'string') skipped.push({ operation: operation.operation, reason: draft });
      else if (current) updated.push(await this.tools.update(tx, current, { ...draft, imported }));
      else added.push({ ...draft, imported, importSource: source });
    }
    await this.checks.afterTools(tx, updated);

    const tools = await this.usage.describe(tx, [...updated, ...(await this.tools.create(tx, added))]);
    const changeOf = ({ imported, revision }: Tool): ImportReport['tools'][0]['change'] => {
      const before = byOperation.get(imported?.operation);
      return !before ? 'CREATED' : before.revision === revision ? 'UNCHANGED' : 'UPDATED';
    };
    const vanished = earlier
      .filter(({ imported }) => !conversion.operations.includes(imported?.operation ?? ''))
      .map(
        ({ imported, name }) =>
          `${imported?.operation} is no longer in the document. Its tool, "${name}", was kept.`,
      );
    return {
      source,
      tools: tools.map((tool) => ({ ...tool, change: changeOf(tool) })),
      skipped,
      warnings: [...conversion.warnings, ...vanished],
    };
  }
}

/** Gives the reason where the operation makes no valid tool. */
function toDraft(
  { operation, name, description, tags, ...request }: ImportedTool,
  current: Tool<HttpDefinition> | undefined,
  credentialId?: number,
): ToolDraft | string {
  // A value from `bind` replaces the one that the last import stored.
  const isBound = (name: string): boolean =>
    request.environment.some((bound) => bound.name === name && bound.source === 'TOOL');
  const own = (current?.definition.environment ?? []).filter(({ name }) => !isBound(name));
  const fromDocument = [...keysOf(request.headers), ...(current?.imported?.headerKeys ?? [])];
  const input: ToolInput = {
    ...request,
    ...(current ? {} : { name, tags }),
    // What a person wrote or set stays.
    headers: [
      ...request.headers,
      ...(current?.definition.headers.filter(({ key }) => !fromDocument.includes(key.toLowerCase())) ?? []),
    ],
    arguments: request.arguments.map((argument) => ({
      ...argument,
      secret:
        current?.definition.arguments.find((before) => before.name === argument.name)?.secret ??
        argument.secret,
    })),
    description: current && current.description !== current.imported?.description ? undefined : description,
    environment: [
      ...own,
      ...request.environment.filter((variable) => !own.some((kept) => kept.name === variable.name)),
    ],
    credentialId: current?.credentialId ?? credentialId,
  };
  try {
    return buildHttpTool(current, input, { schemasAreSound: true });
  } catch (error) {
    if (error instanceof InvalidError) return error.message;
    throw error;
  }
}

function keysOf(headers: Header[]): string[] {
  return headers.map(({ key }) => key.toLowerCase());
}
