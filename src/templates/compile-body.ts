import { compileGraphql } from './compile-graphql.js';
import { compileJson } from './compile-json.js';
import { compileEncoded, compileParameters, type Pair, toQueryString } from './compile-parameters.js';
import { compileXml } from './compile-xml.js';
import type { Parameter, RequestTemplate } from './definition.js';
import { join, type Render } from './parts.js';
import type { Scope } from './scope.js';

const FORM = 'application/x-www-form-urlencoded';
const MULTIPART = 'multipart/form-data';
const BOUNDARY = /toolyard-part-\d{8}/g;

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

  const inferred = /^\s*[{[]/.test(body) ? 'application/json' : 'text/plain; charset=utf-8';
  const render = compileText(body, mediaType ?? inferred, scope);
  const contentType = mediaType ? undefined : inferred;
  return (values) => {
    const text = render(values);
    return text === undefined ? undefined : { text, contentType };
  };
}

function compileText(body: string, mediaType: string, scope: Scope): Render<string | undefined> {
  if (isJsonType(mediaType)) return compileJson(body.replace(/^\ufeff/, ''), scope);
  if (JSON_LINES.test(mediaType)) return compileJsonLines(body, scope);
  if (/[/+]xml$/.test(mediaType)) return compileXml(body, scope);
  const query = mediaType === 'application/graphql' && compileGraphql(body, scope);
  if (query) return query;
  const parts = scope.parse(body);
  if (mediaType !== FORM) return (values) => join(parts, values);
  const render = compileParameters(compileEncoded(parts, ['body'], scope), scope);
  return (values) => toQueryString(render(values));
}

function compileJsonLines(body: string, scope: Scope): Render<string> {
  const lines = body
    .split('\n')
    .map((line, index) => (line.trim() ? compileJson(line, scope, index + 1) : () => line));
  return (values) => lines.flatMap((render) => render(values) ?? []).join('\n');
}

function compileForm(form: Parameter[], mediaType: string | undefined, scope: Scope): Render<Body> {
  if (mediaType === MULTIPART) {
    const render = compileParameters(form, scope, String);
    return (values) => toMultipart(render(values));
  }
  if (mediaType && mediaType !== FORM) {
    scope.refuse(['form'], `form is sent as ${FORM} or ${MULTIPART}, but Content-Type says ${mediaType}`);
  }
  const render = compileParameters(form, scope);
  return (values) => ({ text: toQueryString(render(values)), contentType: mediaType ? undefined : FORM });
}

function toMultipart(fields: Pair[]): Body {
  const boundary = chooseBoundary(fields);
  const sections = fields.map(([key, value = '']) => {
    const name = key.replace(/["\r\n\\]/g, encodeURIComponent);
    return `--${boundary}\r\nContent-Disposition: form-data; name="${name}"\r\n\r\n${value}\r\n`;
  });
  return {
    text: `${sections.join('')}--${boundary}--\r\n`,
    contentType: `${MULTIPART}; boundary=${boundary}`,
  };
}

/** The first that no field holds. It is not random, so that a request renders again exactly as it was approved. */
function chooseBoundary(fields: Pair[]): string {
  const taken = new Set(fields.flat().join('\n').toLowerCase().match(BOUNDARY));
  for (let count = 0; ; count++) {
    const boundary = `toolyard-part-${String(count).padStart(8, '0')}`;
    if (!taken.has(boundary)) return boundary;
  }
}
