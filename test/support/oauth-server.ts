import { jest } from '@jest/globals';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import Provider from 'oidc-provider';

export const OAUTH_CLIENT = { clientId: 'toolyard', clientSecret: 'a secret: with/odd+characters' };

/** A real OAuth server on loopback. It rotates refresh tokens, and revokes the grant if an old one is used again. */
export async function startOAuthServer(accessTokenSeconds = 3600) {
  const server = createServer();
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const issuer = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  // It warns, rightly, that its store and keys are for development.
  const warn = jest.spyOn(console, 'warn').mockImplementation(() => {});
  const provider = new Provider(issuer, {
    clients: [
      {
        client_id: OAUTH_CLIENT.clientId,
        client_secret: OAUTH_CLIENT.clientSecret,
        grant_types: ['client_credentials', 'authorization_code', 'refresh_token'],
        redirect_uris: [`${issuer}/back`],
      },
    ],
    scopes: ['offline_access', 'orders'],
    features: { clientCredentials: { enabled: true }, devInteractions: { enabled: false } },
    findAccount: (_: unknown, accountId: string) => ({ accountId, claims: () => ({ sub: accountId }) }),
    cookies: { keys: ['test'] },
    rotateRefreshToken: true,
    ttl: {
      AccessToken: accessTokenSeconds,
      ClientCredentials: accessTokenSeconds,
      RefreshToken: 3600,
      Grant: 3600,
    },
  });
  warn.mockRestore();
  server.on('request', provider.callback());
  const grants: string[] = [];
  provider.on('grant.success', ({ oidc }: { oidc: { params: { grant_type: string } } }) =>
    grants.push(oidc.params.grant_type),
  );
  const findToken = async (value: string) =>
    (await provider.AccessToken.find(value)) ?? provider.ClientCredentials.find(value);

  return {
    tokenUrl: `${issuer}/token`,
    /** The type of each grant that it has made. */
    grants,
    /** The refresh token that a person's sign-in would have given. */
    async signIn(accountId: string): Promise<string> {
      const grant = new provider.Grant({ accountId, clientId: OAUTH_CLIENT.clientId });
      grant.addOIDCScope('offline_access orders');
      const client = await provider.Client.find(OAUTH_CLIENT.clientId);
      return new provider.RefreshToken({
        accountId,
        client,
        grantId: await grant.save(),
        scope: 'offline_access orders',
        gty: 'authorization_code',
      }).save();
    },
    isValid: async (authorization = '') => Boolean(await findToken(authorization.replace('Bearer ', ''))),
    revoke: async (authorization = '') => (await findToken(authorization.replace('Bearer ', '')))?.destroy(),
    stop: () => server.close().closeAllConnections(),
  };
}
