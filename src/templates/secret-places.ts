import { unescape } from 'node:querystring';
import type { Header, RequestTemplate } from './definition.js';

export const MASK = '***';

const SECRET_PLACE =
  /authori[sz]ation$|^(x-)?auth(entication)?$|^cookie$|(token|secret|passw(or)?d|credentials?|-key|(api|access|auth|secret|private|subscription|app|application|master|license)_?key)$/i;
// These name a place in a list, or a request.
const NO_SIGN_IN =
  /(page|paging|pagination|next|previous|continuation|cursor|sync)[-_]?token$|(idempotency|partition|routing|sort|cache)-key$/i;
const SCHEME = /^[A-Za-z][\w-]* +(?=\S)/;
const PLACEHOLDERS = /(\{+[^{}"']+\}+)/;
const URL_PASSWORD = /^(\s*[a-z][a-z\d+.-]*:\/\/[^/?#:@]*:)([^/?#]+)(?=@)/i;

/** Whether a header, query parameter or form field of this name carries a sign-in. */
export function isSecretPlace(key: string): boolean {
  return SECRET_PLACE.test(key) && !NO_SIGN_IN.test(key);
}

export function passwordOf(url: string): string | undefined {
  return URL_PASSWORD.exec(url)?.[2];
}

/** Finds the tokens typed straight into a template, and gives the template with them masked. */
export function hideLiterals(template: RequestTemplate): { template: RequestTemplate; literals: string[] } {
  const literals: string[] = [];
  const hide = (text: string): string => {
    if (text === '' || PLACEHOLDERS.test(text)) return text;
    literals.push(text);
    return MASK;
  };
  const hideEncoded = (text: string): string => (hide(unescape(text)) === MASK ? MASK : text);
  const hideEntry = <T extends Header>(entry: T): T =>
    holdsLiteral(entry.key, entry.value) ? { ...entry, value: hideTokens(entry, hide) } : entry;

  const url = template.url
    .replace(URL_PASSWORD, (_, before: string, password: string) => before + hideEncoded(password))
    .replace(/(?<=[?&])([^=&?]+)=([^&#]+)/g, (pair, key: string, value: string) =>
      holdsLiteral(key, value) ? `${key}=${hideEncoded(value)}` : pair,
    );
  const headers = template.headers.map(hideEntry);
  const queryParams = template.queryParams.map(hideEntry);
  const form = template.form?.map(hideEntry) ?? null;
  return { template: { ...template, url, headers, queryParams, form }, literals };
}

// A bare `key` is as often a lookup as a sign-in, so there the length decides.
function holdsLiteral(key: string, value: string): boolean {
  return isSecretPlace(key) || (key.toLowerCase() === 'key' && value.length >= 24);
}

function hideTokens({ key, value }: Header, hide: (text: string) => string): string {
  if (key.toLowerCase() === 'cookie' && value.includes('=')) return value.replace(/(?<==)[^;]+/g, hide);
  const scheme = SCHEME.exec(value)?.[0] ?? '';
  const pieces = value.slice(scheme.length).split(PLACEHOLDERS);
  if (pieces.length === 1) return scheme + hide(pieces.join(''));
  // Beside a placeholder, short text is syntax such as `token=`.
  return (
    scheme +
    pieces
      .map((piece) => (PLACEHOLDERS.test(piece) ? piece : piece.replace(/[\w+/.~-]{16,}/g, hide)))
      .join('')
  );
}
