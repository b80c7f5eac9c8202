import type { Header } from './definition.js';
import {
  cut,
  isPlaceholder,
  join,
  type Part,
  type Render,
  sourceOf,
  split,
  toList,
  wholeOf,
} from './parts.js';
import type { Scope } from './scope.js';
import { isSecretPlace } from './secret-names.js';
import type { Values } from './values.js';

export const HEADER_NAME = /^[\w!#$%&'*+.^`|~-]+$/;
export const CONTROL_CHARACTER = /\p{Cc}/u;
export const SET_BY_TRANSPORT = /^(content-length|transfer-encoding|connection|keep-alive|upgrade|expect)$/i;

export function compileHeaders(headers: Header[], scope: Scope): Render<Header[]> {
  const renders = headers.map((header, index) => compileHeader(header, index, scope));
  return (values) => renders.flatMap((render) => render(values) ?? []);
}

function compileHeader({ key, value }: Header, index: number, scope: Scope): Render<Header | undefined> {
  const parts = scope.parse(value);
  const problem = findProblem(key, parts, scope);
  if (problem) scope.refuse(['headers', index], problem);

  scope.requireWhole(parts);
  scope.requireWhole(cut(parts, ' ')[1] ?? []);
  if (isSecretPlace(key)) scope.requireAll(parts);

  const isCookiePart = !wholeOf(parts) && key.toLowerCase() === 'cookie';
  const cookies = isCookiePart ? split(parts, ';') : [];
  return (values) => {
    const given = cookies.filter((cookie) => !isOmitted(valueOf(cookie), values));
    const isShortened = given.length < cookies.length;
    const sent = isShortened
      ? given.flatMap((cookie, index) => (index === 0 ? cookie : [';', ...cookie]))
      : parts;
    const filled = join(sent, values, (item, name) => {
      const text = toList(item);
      if (CONTROL_CHARACTER.test(text)) {
        values.refuse(
          name,
          `fills the header ${key}, which cannot hold a line break or other control character`,
        );
      } else if (isCookiePart && text.includes(';'))
        values.refuse(name, 'fills a cookie, which cannot hold ";"');
      return text;
    });
    if (isOmitted(parts, values) || (isShortened && filled.trim() === '')) return undefined;
    return { key, value: isShortened ? filled.trim() : filled };
  };
}

function isOmitted(parts: Part[], values: Values): boolean {
  const whole = wholeOf(parts);
  return whole !== undefined && (values.get(whole.name) ?? null) === null;
}

/** A server takes `name=` for an empty value, so a cookie is left out if this is an omitted placeholder. */
function valueOf(cookie: Part[]): Part[] {
  return (cut(cookie, '=')[1] ?? []).filter((part) => isPlaceholder(part) || part.trim() !== '');
}

function findProblem(key: string, parts: Part[], scope: Scope): string | undefined {
  if (!HEADER_NAME.test(key)) return `"${key}" is not a valid header name`;
  if (SET_BY_TRANSPORT.test(key)) return `${key} is set by the HTTP client and cannot be given`;
  if (CONTROL_CHARACTER.test(sourceOf(parts)))
    return `The value of ${key} holds a line break or other control character`;
  if (key.toLowerCase() === 'host' && scope.argumentsIn(parts).length > 0)
    return 'An argument cannot fill Host';
  if (key.toLowerCase() === 'content-type' && cut(parts, ';')[0].some(isPlaceholder)) {
    return 'Content-Type decides how values are escaped, so its media type cannot be a placeholder';
  }
  return undefined;
}
