import { checkSignIn, type Refuse } from '../catalog/credentials/check-sign-in.js';
import {
  type Credential,
  type CredentialType,
  GRANT_FIELDS,
  type SignIn,
} from '../catalog/credentials/credential.js';
import { nameOfPath, secretAt, type SecretPath } from '../catalog/credentials/secrets.js';
import type { Tokens } from '../catalog/credentials/token-reply.js';
import type { Changes } from '../common/changes.js';
import type { Issue } from '../common/issue.js';
import type { TlsSettings } from '../platform/egress/client-tls.js';
import { InvalidError, refuseIfAny } from '../platform/errors/errors.js';

export type GrantInput = Changes<
  Record<
    | 'token'
    | 'value'
    | 'username'
    | 'password'
    | 'refreshToken'
    | 'accessKeyId'
    | 'secretAccessKey'
    | 'sessionToken',
    string
  > & {
    tls: Changes<TlsSettings>;
  }
>;

/** A grant before it is stored: OAuth tokens, or else what it adds to its credential's sign-in. */
export interface NewGrant {
  secrets?: Partial<SignIn>;
  tokens?: Partial<Tokens>;
}

/** Checks a grant that a host gives, and throws every reason to refuse it. */
export function buildGrant(credential: Credential, input: GrantInput): NewGrant {
  const { type } = requirePerUser(credential).signIn;
  const issues: Issue[] = [];
  const refuse: Refuse = (field, message) =>
    issues.push({ path: [field].flat() as string[], message, code: 'invalid_value' });
  const given = Object.fromEntries(
    Object.entries(input).filter(([, value]) => value !== undefined && value !== null),
  );
  for (const field of Object.keys(given).filter((each) => !GRANT_FIELDS[type].includes(each)))
    refuse(
      field,
      `${field} does not belong to a grant of type ${type}, which takes ${GRANT_FIELDS[type].join(', ')}`,
    );
  if (input.tls?.ca) refuse(['tls', 'ca'], "tls.ca is the credential's to set");
  for (const path of findNeeded(type, input).filter((each) => typeof secretAt(input, each) !== 'string'))
    refuse(
      path,
      `${nameOfPath(path)}${type === 'OAUTH2' ? ' or token' : ''} is required for a grant of type ${type}`,
    );
  // It is checked as the sign-in that calls will use. OAuth tokens are stored apart, so that one is unchanged.
  if (issues.length === 0)
    checkSignIn({ ...withGrant(credential.signIn, given), perUser: type === 'OAUTH2' }, refuse);
  refuseIfAny(issues);
  if (type !== 'OAUTH2') return { secrets: given };
  return { tokens: { accessToken: input.token ?? undefined, refreshToken: input.refreshToken ?? undefined } };
}

export function requirePerUser(credential: Credential): Credential {
  if (credential.signIn.perUser) return credential;
  throw InvalidError.at(
    ['credentialId'],
    `Credential "${credential.name}" is not per user`,
    'invalid_reference',
  );
}

/** The sign-in that a user's calls are made with. */
export function withGrant(signIn: SignIn, { tls, ...secrets }: Partial<SignIn>): SignIn {
  return {
    ...signIn,
    ...secrets,
    ...(tls && { tls: { ...tls, ca: signIn.tls?.ca } }),
    perUser: undefined,
  } as SignIn;
}

function findNeeded(type: CredentialType, { token }: GrantInput): SecretPath[] {
  if (type === 'OAUTH2') return token ? [] : [['refreshToken']];
  if (type === 'NONE')
    return [
      ['tls', 'certificate'],
      ['tls', 'privateKey'],
    ];
  return GRANT_FIELDS[type].filter((field) => field !== 'sessionToken').map((field) => [field]);
}
