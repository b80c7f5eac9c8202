import { LRUCache } from 'lru-cache';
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

// Most calls go to a base that an earlier one went to.
const bases = new LRUCache<string, Omit<Target, 'path'>>({ max: 1000 });

export function parseTarget(url: string): Target | undefined {
  const [, text, rest = ''] = HTTP_URL.exec(url) ?? [];
  const base = text === undefined ? undefined : (bases.get(text) ?? parseBase(text));
  return (
    base && {
      origin: base.origin,
      authorization: base.authorization,
      path: rest.startsWith('/') ? rest : `/${rest}`,
    }
  );
}

function parseBase(text: string): Omit<Target, 'path'> | undefined {
  const url = URL.parse(text);
  if (!url) return undefined;
  const { origin, username, password } = url;
  if (username || password)
    return { origin, authorization: basicAuthorization(unescape(username), unescape(password)) };
  if (text === origin) bases.set(origin, { origin });
  return { origin };
}

export function basicAuthorization(username: string, password: string): string {
  return `Basic ${Buffer.from(`${username}:${password}`).toString('base64')}`;
}

/** Whether one party holds every name under this one. Under `com` or `co.uk`, anyone may. */
export function isOwnedDomain(name: string): boolean {
  const { domain, isIcann } = parseDomain(name);
  return /(^|\.)[a-z][^.]*$/i.test(name) && (domain !== null || !isIcann);
}
