import { secrecyOfBasic } from '../../templates/secret-names.js';

export const CREDENTIAL_TYPES = ['BEARER', 'API_KEY', 'BASIC', 'OAUTH2'] as const;
export const KEY_PLACES = ['HEADER', 'QUERY'] as const;
export const CLIENT_AUTHENTICATIONS = ['BASIC', 'BODY'] as const;
export type CredentialType = (typeof CREDENTIAL_TYPES)[number];

export interface OAuthSignIn {
  type: 'OAUTH2';
  tokenUrl: string;
  clientId: string;
  clientSecret: string;
  scopes?: string[];
  clientAuthentication?: (typeof CLIENT_AUTHENTICATIONS)[number];
}

export type SignIn =
  | { type: 'BEARER'; token: string }
  | { type: 'API_KEY'; in: (typeof KEY_PLACES)[number]; key: string; value: string }
  | { type: 'BASIC'; username: string; password: string }
  | OAuthSignIn;

export interface Credential {
  id: number;
  name: string;
  origins: string[];
  signIn: SignIn;
  hasRefreshToken: boolean;
  /** Stands for the refresh token that was last given, however often the provider has rotated it since. */
  refreshTokenDigest?: string;
  /** False while it waits for a secret, after an apply or a revert. */
  isComplete: boolean;
  revision: number;
  createdAt: Date;
  updatedAt: Date;
}

/** Which fields each type takes, and the one that is write-only. */
export const SIGN_IN_FIELDS = {
  BEARER: { secret: 'token', required: [], optional: [] },
  API_KEY: { secret: 'value', required: ['in', 'key'], optional: [] },
  BASIC: { secret: 'password', required: ['username'], optional: [] },
  OAUTH2: {
    secret: 'clientSecret',
    required: ['tokenUrl', 'clientId'],
    optional: ['scopes', 'clientAuthentication'],
  },
} as const;

export function secretFieldsOf(
  signIn: SignIn,
): ((typeof SIGN_IN_FIELDS)[CredentialType]['secret'] | 'username')[] {
  return signIn.type === 'BASIC' && secrecyOfBasic(signIn.username, signIn.password).username
    ? ['username', 'password']
    : [SIGN_IN_FIELDS[signIn.type].secret];
}
