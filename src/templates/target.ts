import { unescape } from 'node:querystring';
import { parse as parseDomain } from 'tldts';

/** Where a request goes. The path stays as rendered, which `URL` would normalise. */
export interface Target {
  origin: string;
  path: string;
  /** The URL's `user:password@`, as a header value. */
  authorization?: string;
}

const HTTP_URL = /^(https?:\/\/[^/?#\\\s]+)([/?][^#]*)?(?:#|$)/i;

export function parseTarget(url: string): Target | undefined {
  const [, base, rest = ''] = HTTP_URL.exec(url) ?? [];
  const parsed = base === undefined ? null : URL.parse(base);
  if (!parsed) return undefined;
  const { origin, username, password } = parsed;
  const path = rest.startsWith('/') ? rest : `/${rest}`;
  if (!username && !password) return { origin, path };
  return { origin, path, authorization: basicAuthorization(unescape(username), unescape(password)) };
}

export function basicAuthorization(username: string, password: string): string {
  return `Basic ${Buffer.from(`${username}:${password}`).toString('base64')}`;
}

/** Whether one party holds every name under this one. Under `com` or `co.uk`, anyone may. */
export function isOwnedDomain(name: string): boolean {
  const { domain, isIcann } = parseDomain(name);
  return /(^|\.)[a-z][^.]*$/i.test(name) && (domain !== null || !isIcann);
}
