import type { Schemas } from '@toolyard/sdk';
import { findPlaceholders } from '../editors/placeholders';

type Tool = Schemas['Tool'];

/** What HTTP and Python tools share. */
export type ToolSettings = Pick<
  Tool,
  | 'name'
  | 'description'
  | 'callName'
  | 'status'
  | 'tags'
  | 'environment'
  | 'repeatLimit'
  | 'allowDuplicateCalls'
  | 'timeoutMs'
  | 'responseFilter'
  | 'maxResultChars'
>;

export type ToolDraft = ToolSettings &
  Pick<
    Tool,
    | 'type'
    | 'method'
    | 'url'
    | 'headers'
    | 'queryParams'
    | 'body'
    | 'form'
    | 'credentialId'
    | 'arguments'
    | 'retries'
  >;

export const NEW_SETTINGS: ToolSettings = {
  name: '',
  description: '',
  callName: '',
  status: 'ACTIVE',
  tags: [],
  environment: [],
  repeatLimit: null,
  allowDuplicateCalls: true,
  timeoutMs: 30_000,
  responseFilter: null,
  maxResultChars: 50_000,
};

export const NEW_HTTP_TOOL: ToolDraft = {
  ...NEW_SETTINGS,
  type: 'API_CALL',
  method: 'GET',
  url: '',
  headers: [],
  queryParams: [],
  body: null,
  form: null,
  credentialId: null,
  arguments: [],
  retries: 0,
};

/** An emptied input means "none", which the API does not spell as empty text. */
export function toToolBody(draft: ToolSettings & Partial<ToolDraft>): Schemas['UpdateTool'] {
  return {
    ...draft,
    callName: draft.callName || undefined,
    responseFilter: draft.responseFilter || null,
    body: draft.body === '' ? null : draft.body,
  };
}

export const declaredNames = (tool: ToolDraft): string[] =>
  [...tool.arguments, ...tool.environment].map(({ name }) => name);

export function undeclaredNames(tool: ToolDraft): string[] {
  const entries = [...tool.headers, ...tool.queryParams, ...(tool.form ?? [])];
  const declared = declaredNames(tool);
  return findPlaceholders([tool.url ?? '', tool.body ?? '', ...entries.map(({ value }) => value)]).filter(
    (name) => !declared.includes(name),
  );
}
