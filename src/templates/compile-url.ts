import { toText } from '../common/json.js';
import { compileEncoded, compileParameters, escapeUrlText, toQueryString } from './compile-parameters.js';
import type { Argument, Parameter } from './definition.js';
import { cut, isPlaceholder, join, type Part, type Render, sourceOf, split, toList } from './parts.js';
import type { Scope } from './scope.js';
import { isOwnedDomain, parseTarget } from './target.js';

const DNS_LABEL = /^[a-z\d]([a-z\d-]{0,61}[a-z\d])?$/i;
const HOST_TEXT = /^[\w.:[\]-]+$/;
const NOT_A_SEGMENT = /^(\.|%2e){0,2}$/i;

export interface CompiledUrl {
  render: Render<string>;
  /** The argument that picks the host, if one does. */
  hostArgument?: Argument;
}

export function compileUrl(url: string, queryParams: Parameter[], scope: Scope): CompiledUrl {
  const [withoutFragment] = cut(scope.parse(url.trim(), { isUrl: true }), '#');
  const [location, query] = cut(withoutFragment, '?');
  const scheme = /^https?:\/\//i.exec(sourceOf(location))?.[0];
  const [host, path] = cut(scheme ? (cut(location, '://')[1] ?? []) : location, '/');

  for (const { name, required, defaultValue } of scope.argumentsIn(location)) {
    if (required || defaultValue !== undefined) continue;
    scope.refuse(['url'], `"${name}" fills the URL's host or path, so it must be required or have a default`);
  }
  scope.requireAll(path ?? []);
  const renderBase = scheme ? compileAuthority(scheme, host, scope) : compileBaseVariable(host, scope);
  const segments = path ? split(path, '/').map(compileSegment) : [];
  const renderQuery = compileParameters(
    [...compileEncoded(query ?? [], ['url'], scope), ...queryParams],
    scope,
  );

  const render: Render<string> = (values) => {
    const base = renderBase(values);
    const baseQueryAt = base.indexOf('?');
    let text = baseQueryAt < 0 ? base : base.slice(0, baseQueryAt);
    if (path && text.endsWith('/')) text = text.slice(0, -1);
    for (const segment of segments) text += `/${segment(values)}`;
    const pairs = renderQuery(values);
    if (baseQueryAt >= 0) pairs.unshift([base.slice(baseQueryAt + 1)]);
    return pairs.length > 0 ? `${text}?${toQueryString(pairs)}` : text;
  };
  return { render, hostArgument: scope.argumentsIn(host)[0] };
}

function compileBaseVariable(base: Part[], scope: Scope): Render<string> {
  const [argument] = scope.argumentsIn(base);
  const undeclared = scope.requireAll(base);
  if (argument) {
    scope.refuse(
      ['url'],
      `Argument "${argument.name}" cannot choose the URL's base. Use an environment variable`,
    );
  } else if (!isPlaceholder(base[0]) && !(undeclared && base[0]?.startsWith('{'))) {
    scope.refuse(
      ['url'],
      'url must start with http://, https:// or an environment variable such as {BASE_URL}',
    );
  }
  return (values) => escapeUrlText(join(base, values).trim().replace(/#.*/s, ''));
}

function compileAuthority(scheme: string, authority: Part[], scope: Scope): Render<string> {
  const pieces = split(authority, '@');
  const host = pieces.pop() ?? [];
  const signIn = pieces.flatMap((piece) => [...piece, '@']);

  const [argument, ...others] = scope.argumentsIn(authority);
  if (argument && (others.length > 0 || !precedesFixedDomain(argument, host))) {
    scope.refuse(
      ['url'],
      `In the host, an argument may only fill one label before a fixed domain, as in {${argument.name}}.example.com`,
    );
  }
  const undeclared = scope.requireAll(authority);
  if (!undeclared && !host.some(isPlaceholder) && !parseTarget(scheme + sourceOf(host))) {
    scope.refuse(['url'], `"${sourceOf(host)}" is not a valid host`);
  }

  return (values) =>
    scheme +
    join(signIn, values, (value) => encodeURIComponent(toText(value))) +
    join(host, values, (value, name) => {
      const text = toText(value);
      if (name === argument?.name) {
        if (!DNS_LABEL.test(text)) values.refuse(name, 'must be one DNS label: letters, digits and hyphens');
      } else if (!HOST_TEXT.test(text))
        values.refuse(name, 'must be a host name or port, with no scheme or path');
      return text;
    });
}

function precedesFixedDomain(argument: Argument, host: Part[]): boolean {
  const labels = split(cut(host, ':')[0], '.');
  const at = labels.findIndex((label) =>
    label.some((part) => isPlaceholder(part) && part.name === argument.name),
  );
  const rest = labels.slice(at + 1);
  return at >= 0 && !rest.flat().some(isPlaceholder) && isOwnedDomain(rest.map(sourceOf).join('.'));
}

function compileSegment(segment: Part[]): Render<string> {
  const parts = segment.map((part, index) =>
    isPlaceholder(part) ? part : escapeUrlText(part, index < segment.length - 1),
  );
  const placeholders = parts.filter(isPlaceholder);
  const spanning = placeholders.find(({ spansSegments }) => spansSegments);
  const [first] = placeholders;
  return (values) => {
    const text = join(parts, values, (value, _, part) =>
      toList(value, part.spansSegments ? encodeSegments : encodeURIComponent),
    );
    if (spanning && text.split('/').some((each) => NOT_A_SEGMENT.test(each)))
      values.refuse(
        spanning.name,
        'fills segments of the URL path, so none can be empty, "." or "..". Leave out a slash at either end',
      );
    else if (first && NOT_A_SEGMENT.test(text))
      values.refuse(first.name, 'fills a segment of the URL path, so it cannot be empty, "." or ".."');
    return text;
  };
}

function encodeSegments(path: string): string {
  return path.split('/').map(encodeURIComponent).join('/');
}
