import type { Issue } from '../common/issue.js';
import type { Json } from '../common/json.js';
import { BodyFiles, type BodyPiece, type FileInfo, showPieces } from './body-files.js';
import { compileBody } from './compile-body.js';
import { compileHeaders } from './compile-headers.js';
import { compileUrl } from './compile-url.js';
import type { Header, Inputs, Method, RequestTemplate } from './definition.js';
import { Scope } from './scope.js';
import { findSecrets } from './secret-places.js';
import { Values } from './values.js';

export interface RenderedRequest {
  method: Method;
  url: string;
  headers: Header[];
  body: string | null;
  /** For a body with files, which `body` then only shows. */
  pieces?: BodyPiece[];
}

export interface CompiledRequest {
  /** Reasons to refuse the template. It must not be rendered while there are any. */
  issues: Issue[];
  warnings: string[];
  /** The declared names that the template uses. */
  used: ReadonlySet<string>;
  /** Undeclared names that fail every call. */
  unfilled: string[];
  isGraphql: boolean;
  /** Takes well-formed text only. The request must not be sent while there are issues. */
  render(
    values: ReadonlyMap<string, Json>,
    files?: ReadonlyMap<string, FileInfo>,
  ): { request: RenderedRequest; issues: Issue[] };
}

/** Compiles a template once, so that a call only joins text. */
export function compileRequest(template: RequestTemplate & Inputs, hasCredential = false): CompiledRequest {
  const scope = new Scope(template);
  const url = compileUrl(template.url, template.queryParams, scope);
  scope.refuseFiles(['url'], 'the URL');
  const renderHeaders = compileHeaders(template.headers, scope);
  scope.refuseFiles(['headers'], 'a header');
  const renderBody = compileBody(template, scope);

  const { hostArgument } = url;
  const isHostOpen = hostArgument && !hostArgument.schema?.enum && scope.issues.length === 0;
  if (isHostOpen && (hasCredential || sendsSecret(template, scope))) {
    scope.refuse(
      ['url'],
      `The tool sends a secret, so "${hostArgument.name}" needs an enum in its schema to pick the host`,
    );
  }
  for (const { name } of template.arguments) {
    if (!scope.used.has(name)) scope.warnings.add(`Argument "${name}" is not used in the request.`);
  }

  return {
    issues: scope.issues,
    warnings: [...scope.warnings],
    used: scope.used,
    unfilled: [...scope.unfilled],
    isGraphql: scope.isGraphql,
    render(byName, files) {
      const values = new Values(byName, files && new BodyFiles(files));
      const body = renderBody(values);
      const headers = withContentType(renderHeaders(values), body?.contentType);
      const request = { method: template.method, url: url.render(values), headers, body: body?.text ?? null };
      const pieces = body && values.files?.cut(body.text);
      return {
        request: pieces ? { ...request, body: showPieces(pieces), pieces } : request,
        issues: values.issues,
      };
    },
  };
}

function sendsSecret(template: RequestTemplate & Inputs, scope: Scope): boolean {
  const { names, literals } = findSecrets(template);
  return (
    [...names.values()].includes('CERTAIN') ||
    literals.length > 0 ||
    [...template.arguments, ...template.environment].some(
      ({ name, secret }) => secret && scope.used.has(name),
    )
  );
}

function withContentType(headers: Header[], value: string | undefined): Header[] {
  if (!value) return headers;
  return [
    ...headers.filter(({ key }) => key.toLowerCase() !== 'content-type'),
    { key: 'Content-Type', value },
  ];
}
