import type { Endpoint, Upstream } from './upstream.js';

/** A server that quotes the request back in every way that real ones do: raw, decoded and taken apart. */
export function echo(upstream: Upstream, status = 200): Endpoint {
  return upstream.endpoint(({ headers, path, body }, response) => {
    const attempt = (read: () => unknown) => {
      try {
        return read();
      } catch {
        return null;
      }
    };
    const utf8 = (text = '') => Buffer.from(text, 'latin1').toString();
    const basic = /^Basic (.*)/.exec(headers.authorization ?? '')?.[1];
    const quoted = {
      // Under neutral names, so that nothing is hidden merely for the name that it is echoed under.
      headers: Object.values(headers).map((value) => [value, utf8(String(value))]),
      lines: Object.entries(headers)
        .map(([name, value]) => `${name}: ${value}`)
        .join('\n'),
      crumbs: headers.cookie?.split(';').map((cookie) => utf8(cookie.slice(cookie.indexOf('=') + 1))),
      signIn: basic && Buffer.from(basic, 'base64').toString(),
      path,
      decoded: attempt(() => decodeURIComponent(path)),
      query: [...new URLSearchParams(path.split('?')[1]).values()],
      body,
      json: attempt(() => JSON.parse(body)),
      form: /urlencoded/.test(headers['content-type'] ?? '') ? [...new URLSearchParams(body).values()] : null,
    };
    response.writeHead(status, { 'content-type': 'application/json', 'x-path': path });
    return response.end(JSON.stringify(quoted));
  });
}
