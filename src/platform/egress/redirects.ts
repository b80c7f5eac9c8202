import { BadReplyError } from './content-codings.js';
import type { OutboundRequest, Reply } from './exchange.js';

export const MAX_REDIRECTS = 5;
const REDIRECTS = [301, 302, 303, 307, 308];

/** The request that a reply asks for next, if it is a redirect. */
export function followRedirect(
  request: OutboundRequest,
  { status, headers }: Reply,
): OutboundRequest | undefined {
  if (!REDIRECTS.includes(status)) return undefined;
  if (headers.location === undefined)
    throw new BadReplyError(`HTTP ${status} redirects without saying where to`, status);
  const url = URL.parse(Buffer.from(headers.location, 'latin1').toString(), request.origin + request.path);
  if (!url || !/^https?:$/.test(url.protocol)) {
    throw new BadReplyError(`HTTP ${status} redirects to something other than an http or https URL`, status);
  }

  // A 301 says that the POST was not handled here. As a GET it would succeed without doing its work.
  const becomesGet =
    (status === 303 && request.method !== 'HEAD') || (status === 302 && request.method === 'POST');
  const next = { ...request, origin: url.origin, path: url.pathname + url.search };
  if (becomesGet) {
    next.method = 'GET';
    next.body = null;
    next.headers = next.headers.filter(({ key }) => !key.toLowerCase().startsWith('content-'));
  }
  if (url.origin === request.origin) return next;
  if (next.body !== null) {
    throw new BadReplyError(
      `HTTP ${status} redirects to ${url.origin}, and the body is not sent to another origin`,
      status,
    );
  }
  return { ...next, headers: [] };
}
