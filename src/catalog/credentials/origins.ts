import { isOwnedDomain } from '../../templates/target.js';

/** Reads `https://api.example.com` or `https://*.example.com`, and gives it in normal form. */
export function parseOrigin(text: string): string | undefined {
  const [, scheme, wildcard = '', host] = /^(https?:\/\/)(\*\.)?([^/?#@*\\\s]+)\/?$/i.exec(text.trim()) ?? [];
  const url = URL.parse(`${scheme}${host}`);
  if (!host || !url || (wildcard && !isOwnedDomain(url.hostname))) return undefined;
  return `${url.protocol}//${wildcard}${url.host}`;
}

export function coversOrigin(origins: string[], origin: string): boolean {
  return origins.some((entry) => {
    const [scheme = '', domain] = entry.split('*');
    return domain === undefined ? entry === origin : origin.startsWith(scheme) && origin.endsWith(domain);
  });
}
