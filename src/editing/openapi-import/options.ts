import { toText } from '../../common/json.js';
import { compileRequest } from '../../templates/compile-request.js';
import type { Binding } from './context.js';
import { DocumentError } from './errors.js';

export interface ConvertOptions {
  /** Where the document came from: the base for relative servers and references. */
  url?: string;
  /** Replaces the document's servers. It may be a template, such as `{BASE_URL}`. */
  baseUrl?: string;
  /** Fills parameters, body fields, server variables and API keys, by their names in the document. */
  bind?: Record<string, Binding>;
  /** Each is an `operationId`, or a method and path such as `GET /pets`. */
  operations?: string[];
  /** Adds the operations that have one of these tags to the selection. */
  tags?: string[];
}

const VARIABLE_NAME = /^[A-Za-z_][\w.-]*$/;
const PLACEHOLDER = /\{([A-Za-z_][\w.-]*)\}/g;

export function checkOptions({ url, baseUrl, bind = {} }: ConvertOptions): void {
  if (url !== undefined && !/^https?:$/.test(URL.parse(url)?.protocol ?? '')) {
    throw new DocumentError('url must be an absolute HTTP URL');
  }
  if (baseUrl !== undefined) checkBaseUrl(baseUrl);
  for (const [name, binding] of Object.entries(bind)) {
    const problem = bindingProblem(binding);
    if (problem) throw new DocumentError(`bind "${name}" ${problem}`);
  }
}

export function placeholdersIn(template: string): string[] {
  return [...template.matchAll(PLACEHOLDER)].map(([, name = '']) => name);
}

function checkBaseUrl(url: string): void {
  const environment = placeholdersIn(url).map((name) => ({ name, source: 'AGENT' as const, secret: false }));
  const empty = { headers: [], queryParams: [], body: null, form: null, arguments: [] };
  const [issue] = compileRequest({ ...empty, method: 'GET', url, environment }).issues;
  if (issue) throw new DocumentError(`baseUrl cannot be used: ${issue.message}`);
}

function bindingProblem(binding: Binding): string | undefined {
  if ('environment' in binding === 'value' in binding) return 'needs either "environment" or "value"';
  if ('environment' in binding) {
    return VARIABLE_NAME.test(binding.environment) ? undefined : 'needs a variable name such as ACCOUNT_ID';
  }
  const [placeholder] = 'value' in binding ? placeholdersIn(toText(binding.value)) : [];
  return placeholder && `holds {${placeholder}}, which would be read as a placeholder. Use "environment"`;
}
