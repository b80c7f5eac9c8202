import type { Header } from '../../templates/definition.js';
import { secretsOfSignIn } from '../../templates/secret-names.js';
import { MASK } from '../../templates/secret-places.js';
import { basicAuthorization } from '../../templates/target.js';
import type { SignIn } from './credential.js';

/** What a credential adds to a request. */
export interface Signature {
  place: 'HEADER' | 'QUERY';
  key: string;
  prefix: string;
  secret: string;
}

export function signatureOf(signIn: SignIn, accessToken = MASK): Signature {
  const header = { place: 'HEADER', key: 'Authorization' } as const;
  switch (signIn.type) {
    case 'BEARER':
      return { ...header, prefix: 'Bearer ', secret: signIn.token };
    case 'OAUTH2':
      return { ...header, prefix: 'Bearer ', secret: accessToken };
    case 'BASIC':
      return {
        ...header,
        prefix: 'Basic ',
        secret: basicAuthorization(signIn.username, signIn.password).slice(6),
      };
    case 'API_KEY':
      return { place: signIn.in, key: signIn.key, prefix: '', secret: signIn.value };
  }
}

/** The values that a reply must not give away. */
export function secretsOf(signIn: SignIn): string[] {
  if (signIn.type === 'OAUTH2') return [signIn.clientSecret];
  const { secret } = signatureOf(signIn);
  return signIn.type === 'BASIC'
    ? [secret, ...secretsOfSignIn(`${signIn.username}:${signIn.password}`)]
    : [secret];
}

/** Adds the signature, in place of any header or query parameter of its name. */
export function sign(
  url: string,
  headers: Header[],
  { place, key, prefix, secret }: Signature,
): [string, Header[]] {
  if (place === 'HEADER') {
    const replaces = (header: Header): boolean => header.key.toLowerCase() === key.toLowerCase();
    return [url, [...headers.filter((header) => !replaces(header)), { key, value: prefix + secret }]];
  }
  const [, path = '', query] = /^([^?]*)(?:\?(.*))?$/s.exec(url) ?? [];
  const name = `${encodeURIComponent(key)}=`;
  const others = query?.split('&').filter((pair) => !pair.startsWith(name)) ?? [];
  return [`${path}?${[...others, name + encodeURIComponent(secret)].join('&')}`, headers];
}
