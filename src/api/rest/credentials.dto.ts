import {
  CLIENT_AUTHENTICATIONS,
  type Credential,
  CREDENTIAL_TYPES,
  type CredentialType,
  KEY_PLACES,
  secretFieldsOf,
} from '../../catalog/credentials/credential.js';
import type { Context } from '../../platform/auth/context.js';
import { Choice, Flag, Id, Name, Text } from '../http/fields.js';
import { ChangesOf } from '../http/mapped-types.js';
import { AcceptsEcho } from '../http/read-dto.js';
import { CreatedAt, PageOf, ReadRevision, Revision, showTyped, UpdatedAt } from './common.dto.js';

const optional = true;
const secret = { optional, max: 65_536 };

export class CredentialPath {
  @Id("The credential's id.") credentialId!: number;
}

class ReadableFieldsDto {
  @Name('Unique in the account.', { example: 'CRM' }) name!: string;
  @Choice(CREDENTIAL_TYPES, 'It cannot change.', { example: 'BEARER' }) type!: CredentialType;
  @Text(
    'The only places it is sent to, such as `https://api.example.com` or `https://*.example.com`. To add one, give the secret again.',
    {
      list: 50,
      max: 300,
      example: ['https://crm.example.com'],
    },
  )
  origins!: string[];
  @Choice(KEY_PLACES, '`API_KEY`: where the key goes.', { optional }) in?: 'HEADER' | 'QUERY' | null;
  @Name('`API_KEY`: the name of the header or query parameter.', { optional }) key?: string | null;
  @Text(
    '`BASIC`: the user name. Write-only where it is the API key, as when the password is empty or a filler such as `X`.',
    {
      optional,
      max: 1000,
    },
  )
  username?: string | null;
  @Text('`OAUTH2`: the token endpoint. To change it, give the secrets again.', { optional, max: 2000 })
  tokenUrl?: string | null;
  @Text('`OAUTH2`: the client id.', { optional, min: 1, max: 1000 }) clientId?: string | null;
  @Name('`OAUTH2`: the scopes to ask for.', { optional, list: 200 }) scopes?: string[] | null;
  @Choice(CLIENT_AUTHENTICATIONS, '`OAUTH2`: how the client id and secret are sent. By default `BASIC`.', {
    optional,
  })
  clientAuthentication?: 'BASIC' | 'BODY' | null;
}

export class CreateCredentialDto extends ReadableFieldsDto {
  @Text('`BEARER`: the token. Write-only.', { ...secret, min: 1, example: 'a-token-from-the-crm' }) token?:
    string | null;
  @Text('`API_KEY`: the key. Write-only.', { ...secret, min: 1 }) value?: string | null;
  @Text('`BASIC`: the password. Write-only.', secret) password?: string | null;
  @Text('`OAUTH2`: the client secret, empty for a public client. Write-only.', secret) clientSecret?:
    string | null;
  @Text(
    '`OAUTH2`: with one, tokens come from the refresh grant, and without from client credentials. Write-only.',
    { ...secret, min: 1 },
  )
  refreshToken?: string | null;
}

export class CredentialDto extends ReadableFieldsDto {
  @Id("The credential's id.", { example: 2 }) id!: number;
  @Flag('Whether its secrets are stored. An apply or a revert may leave it without.', { example: true })
  hasValue!: boolean;
  @Flag('Whether a refresh token is stored.') hasRefreshToken!: boolean;
  @Revision() revision!: number;
  @CreatedAt() createdAt!: Date;
  @UpdatedAt() updatedAt!: Date;
}

@AcceptsEcho(() => CredentialDto)
export class UpdateCredentialDto extends ChangesOf(CreateCredentialDto) {
  @ReadRevision() revision?: number | null;
}

export class CredentialPageDto extends PageOf(CredentialDto) {}

export function toCredentialDto(
  ctx: Context,
  { signIn, isComplete, refreshTokenDigest, ...credential }: Credential,
): CredentialDto {
  const readable = {
    ...signIn,
    ...(signIn.type === 'OAUTH2' && { tokenUrl: showTyped(ctx, signIn.tokenUrl) }),
    ...Object.fromEntries(secretFieldsOf(signIn).map((field) => [field, undefined])),
  };
  return { ...credential, ...readable, hasValue: isComplete };
}
