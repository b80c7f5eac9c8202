// The sample shop's customers' own accounts: the least of OAuth that lets one consent. It asks for no password.
import { createHash, randomUUID } from 'node:crypto';
import type { ServerResponse } from 'node:http';

const CUSTOMERS = ['c_ada', 'c_ben'];

export class ShopAccounts {
  private readonly codes = new Map<string, { customerId: string; challenge: string | null }>();
  private readonly tokens = new Map<string, string>();

  /** Asks who is there, and then sends them back with a code. */
  authorize(query: URLSearchParams, response: ServerResponse): void {
    const customerId = query.get('customer') ?? '';
    if (!CUSTOMERS.includes(customerId)) {
      const links = CUSTOMERS.map((id) => `<p><a href="?${query}&customer=${id}">Allow, as ${id}</a></p>`);
      response.setHeader('content-type', 'text/html').end(`<h1>Share your orders?</h1>${links.join('')}`);
      return;
    }
    const code = randomUUID();
    this.codes.set(code, { customerId, challenge: query.get('code_challenge') });
    const answer = new URLSearchParams({ code, state: query.get('state') ?? '' });
    response.writeHead(302, { location: `${encodeURI(query.get('redirect_uri') ?? '')}?${answer}` }).end();
  }

  redeem(form: URLSearchParams): [number, object] {
    const code = form.get('code') ?? '';
    const consent = this.codes.get(code);
    this.codes.delete(code);
    const challenge = createHash('sha256')
      .update(form.get('code_verifier') ?? '')
      .digest('base64url');
    if (consent?.challenge !== challenge) return [400, { error: 'invalid_grant' }];
    const token = randomUUID();
    this.tokens.set(`Bearer ${token}`, consent.customerId);
    return [200, { access_token: token, token_type: 'Bearer' }];
  }

  customerOf(authorization = ''): string | undefined {
    return this.tokens.get(authorization);
  }
}
