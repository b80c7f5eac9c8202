const HEADER = 'Idempotency-Key';

/**
 * Makes a `fetch` that sends a write again under its first idempotency key, as long as its outcome is unknown.
 * So a person who tries again after a lost reply gets that reply, and nothing happens twice.
 */
export function fetchOnce(): (request: Request) => Promise<Response> {
  const unanswered = new Map<string, string>();
  return async (request) => {
    const fresh = request.headers.get(HEADER);
    if (fresh === null) return fetch(request);
    const { url, method, headers, signal } = request;
    const body = await request.text();
    const intent = `${url} ${body}`;
    const key = unanswered.get(intent) ?? fresh;
    headers.set(HEADER, key);
    unanswered.set(intent, key);
    try {
      const response = await fetch(url, { method, headers, signal, body: body || undefined });
      if (await tellsOutcome(response.clone())) unanswered.delete(intent);
      return response;
    } finally {
      // Only previews are aborted, and they change nothing.
      if (signal.aborted) unanswered.delete(intent);
    }
  };
}

async function tellsOutcome(response: Response): Promise<boolean> {
  // The body is read in any case, since a connection may break after the headers.
  const body = await response.text();
  const isFromToolyard = response.headers.has('X-Request-Id');
  return isFromToolyard && !(response.status === 409 && body.includes('"reason":"in_progress"'));
}
