import type { Changes } from '../../common/changes.js';
import type { Issue } from '../../common/issue.js';
import { refuseIfAny } from '../../platform/errors/errors.js';
import { CONTROL_CHARACTER, HEADER_NAME, SET_BY_TRANSPORT } from '../../templates/compile-headers.js';
import { parseTarget } from '../../templates/target.js';
import {
  type Credential,
  type CredentialType,
  type OAuthSignIn,
  secretFieldsOf,
  SIGN_IN_FIELDS,
  type SignIn,
} from './credential.js';
import { parseOrigin } from './origins.js';

export type CredentialInput = Changes<
  Omit<OAuthSignIn, 'type'> &
    Record<'name' | 'token' | 'key' | 'value' | 'username' | 'password' | 'refreshToken', string> & {
      type: CredentialType;
      in: 'HEADER' | 'QUERY';
      origins: string[];
    }
>;

type Refuse = (field: string, message: string) => void;

/** Applies a write to a credential, or makes a new one. */
export function buildCredential(
  current: Credential | undefined,
  input: CredentialInput,
): Pick<Credential, 'name' | 'origins' | 'signIn'> {
  const issues: Issue[] = [];
  const refuse: Refuse = (field, message) => issues.push({ path: [field], message, code: 'invalid_value' });

  const origins = input.origins?.map((text) => {
    const origin = parseOrigin(text);
    if (!origin)
      refuse(
        'origins',
        `"${text}" is not an origin such as https://api.example.com or https://*.example.com`,
      );
    return origin ?? text;
  });
  if (origins?.length === 0) refuse('origins', 'origins must name at least one origin');
  const signIn = mergeSignIn(current?.signIn, input, refuse);
  if (issues.length === 0) checkSignIn(signIn, refuse);
  if (current) checkRedirection(current, { ...input, origins }, refuse);
  refuseIfAny(issues);
  return { name: input.name ?? current?.name ?? '', origins: origins ?? current?.origins ?? [], signIn };
}

function mergeSignIn(current: SignIn | undefined, input: CredentialInput, refuse: Refuse): SignIn {
  const type = current?.type ?? input.type ?? 'BEARER';
  if (input.type && input.type !== type) refuse('type', 'type cannot change. Create another credential');
  const { secret, required, optional } = SIGN_IN_FIELDS[type];
  const own: string[] = [secret, ...required, ...optional];

  const merged: Record<string, unknown> = { ...current, type };
  for (const [field, value] of Object.entries(input)) {
    if (value === undefined || ['name', 'type', 'origins'].includes(field)) continue;
    if (own.includes(field)) merged[field] = value ?? undefined;
    else if (value !== null && !(type === 'OAUTH2' && field === 'refreshToken')) {
      refuse(field, `${field} does not belong to a credential of type ${type}`);
    }
  }
  for (const field of [secret, ...required]) {
    if (merged[field] === undefined) refuse(field, `${field} is required for a credential of type ${type}`);
  }
  return merged as SignIn;
}

function checkSignIn(signIn: SignIn, refuse: Refuse): void {
  for (const [field, value] of Object.entries(signIn)) {
    if (CONTROL_CHARACTER.test(String(value)))
      refuse(field, `${field} holds a line break or other control character`);
  }
  if (signIn.type === 'API_KEY' && signIn.in === 'HEADER') {
    if (!HEADER_NAME.test(signIn.key) || SET_BY_TRANSPORT.test(signIn.key))
      refuse('key', 'key is not a usable header name');
  } else if (signIn.type === 'BASIC' && signIn.username.includes(':')) {
    refuse('username', 'username cannot hold a colon');
  } else if (signIn.type === 'OAUTH2') {
    const target = parseTarget(signIn.tokenUrl);
    if (!target || target.authorization)
      refuse('tokenUrl', 'tokenUrl must be an http or https URL, with no password');
  }
}

// Otherwise someone who cannot read a secret could have it sent to a server of their own.
function checkRedirection(current: Credential, input: CredentialInput, refuse: Refuse): void {
  const { signIn } = current;
  const movesOrigins = input.origins?.some((origin) => !current.origins.includes(origin));
  const movesTokenUrl = signIn.type === 'OAUTH2' && input.tokenUrl && input.tokenUrl !== signIn.tokenUrl;
  const secrets = secretFieldsOf(signIn);
  const showsUsername = secrets.includes('username') && typeof input.password === 'string';
  if (!movesOrigins && !movesTokenUrl && !showsUsername) return;

  const changed = movesOrigins ? 'origins' : movesTokenUrl ? 'tokenUrl' : 'password';
  for (const field of current.hasRefreshToken ? [...secrets, 'refreshToken' as const] : secrets) {
    if (input[field] === undefined) refuse(field, `To change ${changed}, give ${field} again`);
  }
}
