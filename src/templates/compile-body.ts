import { compileCsv } from './compile-csv.js';
import { compileGraphql } from './compile-graphql.js';
import { compileJson } from './compile-json.js';
import { compileMultipart, MULTIPART } from './compile-multipart.js';
import { compileEncoded, compileParameters, toQueryString } from './compile-parameters.js';
import { compileXml } from './compile-xml.js';
import { compileYaml } from './compile-yaml.js';
import type { Parameter, RequestTemplate } from './definition.js';
import { isPlaceholder, join, type Render } from './parts.js';
import type { Scope } from './scope.js';
import { Values } from './values.js';

const FORM = 'application/x-www-form-urlencoded';
const NOT_MULTIPART = `a form, unless Content-Type is ${MULTIPART}`;

const JSON_LINES = /nd-?json|json-?l(ines)?$/;

/** Also such types as `application/x-amz-json-1.1`. */
export function isJsonType(mediaType: string): boolean {
  return /[/+-]json(-[\d.]+)?$/.test(mediaType) && !JSON_LINES.test(mediaType);
}

export interface Body {
  text: string;
  /** Set where the template's own Content-Type is absent, or lacks the boundary. */
  contentType?: string;
}

export function compileBody(
  { headers, body, form }: RequestTemplate,
  scope: Scope,
): Render<Body | undefined> {
  const declared = headers.filter(({ key }) => key.toLowerCase() === 'content-type');
  if (declared.length > 1) scope.refuse(['headers'], 'Content-Type is given more than once');
  const mediaType = declared[0]?.value.split(';')[0]?.trim().toLowerCase();

  if (form?.length) {
    if (body) scope.refuse(['form'], 'Give either body or form, not both');
    return compileForm(form, mediaType, scope);
  }
  if (!body) return () => undefined;
  const file = scope.takeFile(body);
  if (file && mediaType === MULTIPART)
    scope.refuse(['body'], `A multipart body is written as form, with {${file}} as one field's value`);
  if (file) return (values) => toFileBody(file, values, mediaType);

  const inferred = /^\s*[{[]/.test(body) ? 'application/json' : 'text/plain; charset=utf-8';
  const render = compileText(body, mediaType ?? inferred, scope);
  const contentType = mediaType ? undefined : inferred;
  return (values) => {
    const text = render(values);
    return text === undefined ? undefined : { text, contentType };
  };
}

function toFileBody(name: string, { files }: Values, mediaType?: string): Body | undefined {
  const text = files?.place(name, false);
  return text === undefined
    ? undefined
    : { text, contentType: mediaType ? undefined : files?.byName.get(name)?.contentType };
}

function compileText(body: string, mediaType: string, scope: Scope): Render<string | undefined> {
  if (isJsonType(mediaType)) return compileJson(body.replace(/^\ufeff/, ''), scope);
  if (JSON_LINES.test(mediaType)) return compileJsonLines(body, scope);
  if (/[/+]xml$/.test(mediaType)) return compileXml(body, scope);
  const query = mediaType === 'application/graphql' && compileGraphql(body, scope);
  if (query) return query;
  const parts = scope.parse(body);
  // A value that is the whole body is a document, and not a part of one.
  const hasStructure =
    parts.some((part) => !isPlaceholder(part) && !/^(?:---)?$/.test(part.trim())) ||
    parts.filter(isPlaceholder).length > 1;
  if (hasStructure && /[/+-]csv$/.test(mediaType)) return compileCsv(parts);
  if (hasStructure && /[/+-]ya?ml$/.test(mediaType)) return compileYaml(parts, scope);
  if (mediaType !== FORM) return (values) => join(parts, values);
  const render = compileParameters(compileEncoded(parts, ['body'], scope), scope);
  scope.refuseFiles(['body'], 'a form-encoded body');
  return (values) => toQueryString(render(values));
}

function compileJsonLines(body: string, scope: Scope): Render<string> {
  const lines = body
    .split('\n')
    .map((line, index) => (line.trim() ? compileJson(line, scope, index + 1) : () => line));
  return (values) => lines.flatMap((render) => render(values) ?? []).join('\n');
}

function compileForm(form: Parameter[], mediaType: string | undefined, scope: Scope): Render<Body> {
  if (mediaType === MULTIPART) return compileMultipart(form, scope);
  if (mediaType && mediaType !== FORM) {
    scope.refuse(['form'], `form is sent as ${FORM} or ${MULTIPART}, but Content-Type says ${mediaType}`);
  }
  const render = compileParameters(form, scope);
  scope.refuseFiles(['form'], NOT_MULTIPART);
  return (values) => ({ text: toQueryString(render(values)), contentType: mediaType ? undefined : FORM });
}
