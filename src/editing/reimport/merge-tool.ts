import type { Tool, ToolDraft, ToolInput } from '../../catalog/tools/tool.js';
import { InvalidError } from '../../platform/errors/errors.js';
import { buildHttpTool } from '../../tool-kinds/http/build-http-tool.js';
import type { HttpDefinition } from '../../tool-kinds/http/http-kind.js';
import type { ImportedTool } from '../openapi-import/convert-document.js';
import { applyOptions } from './apply-options.js';
import { Base } from './base.js';
import { findRenames } from './follow-renames.js';
import { type Conflict, Ledger } from './ledger.js';
import { ArgumentMerge } from './merge-arguments.js';
import { mergeRequest, type Tie, TIES } from './merge-request.js';
import { mergeVariables, withoutRebound } from './merge-variables.js';
import {
  argumentPart,
  partsOfArgument,
  partsOfRequest,
  renameIn,
  type Request,
  variablePart,
  withRenamed,
} from './parts.js';
import type { Sides } from './sides.js';

export interface Merged {
  draft: ToolDraft<HttpDefinition>;
  /** For the next import. */
  base: string;
  conflicts: Conflict[];
}

export interface MergeOptions extends Pick<Sides, 'baseUrl' | 'givenSecrets' | 'lostSecrets'> {
  credentialId?: number;
  overwrite?: boolean;
}

// The importer writes sound schemas, and a merge checks the arguments that it mixes.
const UNCHECKED = { schemasAreSound: true };

/** Makes the first tool of an operation. Throws `InvalidError` where it would not be valid. */
export function createTool(document: ImportedTool, credentialId?: number): Merged {
  const { name, description, tags } = document;
  const draft = buildHttpTool(
    undefined,
    { ...toInput(document), name, description, tags, credentialId },
    UNCHECKED,
  );
  const base = new Base();
  base.set('description', description);
  for (const [part, { shown }] of partsOfRequest(document)) base.set(part, shown);
  for (const variable of document.environment) base.set(variablePart(variable.name), true);
  for (const argument of document.arguments) {
    base.set(argumentPart(argument.name), true);
    for (const [part, { shown }] of partsOfArgument(argument, false)) base.set(part, shown);
  }
  return { draft, base: base.toString(), conflicts: [] };
}

/**
 * Merges what a document now says into a tool, against what the last import wrote. Where the parts would not work
 * together, more of them are taken from one side. Throws `InvalidError` where even that gives no valid tool.
 */
export function mergeTool(
  current: Tool<HttpDefinition>,
  document: ImportedTool,
  options: MergeOptions,
): Merged {
  let refusal: unknown;
  for (const tie of TIES) {
    try {
      return mergeTied(current, document, options, tie);
    } catch (error) {
      if (!(error instanceof InvalidError)) throw error;
      refusal ??= error;
      // An approval rule or a business key names an argument that is gone. A person has to mend that.
      if (error.issues.some(({ path }) => path[0] === 'approval' || path[0] === 'once')) throw error;
    }
  }
  throw refusal;
}

function mergeTied(
  current: Tool<HttpDefinition>,
  imported: ImportedTool,
  options: MergeOptions,
  tie: Tie,
): Merged {
  const ledger = new Ledger(Base.parse(current.imported?.base), options.overwrite ?? false);
  const { definition } = current;
  const { former } = imported.origin;
  // The base knows arguments by the document's names, so the merge does too.
  const newNames = findRenames(definition, imported, ledger.base, former);
  const oldNames = new Map([...newNames].map(([old, name]) => [name, old]));
  const secretArguments = definition.secretArguments.map((name) => oldNames.get(name) ?? name);
  const given: Sides = {
    ...options,
    tool: withRenamed(definition, oldNames),
    document: imported,
    former,
    secretArguments,
  };
  const sides = { ...given, tool: { ...applyOptions(given, ledger), environment: withoutRebound(given) } };

  const { template, uses } = mergeRequest(sides, ledger, tie);
  const declared = new ArgumentMerge(sides, ledger, uses, tie === 'EVERYTHING').run();
  const environment = mergeVariables(sides, ledger, uses, declared);
  const stillRenamed = new Map([...newNames].filter(([old]) => declared.some(({ name }) => name === old)));
  const request = withRenamed({ ...template, arguments: declared, environment }, stillRenamed);

  const [own, wanted] = [current, imported].map(({ description }) => ({
    value: description,
    shown: description,
  }));
  const description = ledger.settle('description', ledger.judge('description', own, wanted), own, wanted);
  const input = { ...toInput(request), description, credentialId: options.credentialId };
  return {
    draft: buildHttpTool(current, input, UNCHECKED),
    base: ledger.next.toString(),
    conflicts: ledger.conflicts.map((conflict) => ({
      ...conflict,
      tool: conflict.tool && renameIn(conflict.tool, newNames),
    })),
  };
}

/** A write keeps a stored secret that it leaves out, so what the merge dropped is sent as `null`. */
function toInput({ method, url, headers, queryParams, body, form, ...inputs }: Request): ToolInput {
  return {
    ...{ method, url, headers, queryParams, body, form },
    arguments: inputs.arguments.map((argument) => ({
      ...argument,
      defaultValue: argument.defaultValue ?? null,
    })),
    environment: inputs.environment.map((variable) => ({ ...variable, value: variable.value ?? null })),
  };
}
