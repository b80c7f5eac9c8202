import type { UserWithGrants } from '../../editing/user-grants.service.js';
import type { GrantSummary } from '../../users/grants.service.js';
import { Choice, Id, Name, Nested, Text, Time } from '../http/fields.js';
import { A_TIME, ANY_LENGTH, PageOf, PageQuery, UserId } from './common.dto.js';
import { TlsInputDto } from './credentials.dto.js';

const optional = true;
const secret = { optional, min: 1, max: 65_536 };

export class UserPath {
  @UserId('Your own name for the person.') userId!: string;
}

export class GrantPath extends UserPath {
  @Id('The id of a credential that is per user.') credentialId!: number;
}

export class UserQuery extends PageQuery {
  @Text('Only those whose id starts with this.', { optional, max: 256 }) prefix?: string;
}

export class GrantDto {
  @Id("The credential's id.", { example: 2 }) credentialId!: number;
  @Text("The credential's name.", { example: 'Calendar' }) credentialName!: string;
  @Choice(
    ['ACTIVE', 'REFUSED'],
    '`REFUSED` once the provider has turned it down. The user must then sign in again.',
  )
  status!: GrantSummary['status'];
  @Time('When it was stored or confirmed.', { example: A_TIME }) givenAt!: Date;
}

export class UserDto {
  @Text('Your own name for the person.', { example: 'u_42' }) id!: string;
  @Nested(GrantDto, 'Their sign-ins, without secrets.', { list: ANY_LENGTH }) grants!: GrantDto[];
  @Time('When they were first named.', { example: A_TIME }) createdAt!: Date;
}

export class UserPageDto extends PageOf(UserDto) {}

export function toUserDto({ id, grants, createdAt }: UserWithGrants): UserDto {
  return { id, grants, createdAt };
}

export class PutGrantDto {
  @Text('`BEARER`: the token. `OAUTH2`: an access token, which is used until the API refuses it.', {
    ...secret,
    example: 'the-users-own-token',
  })
  token?: string | null;
  @Text('`API_KEY`: the key.', secret) value?: string | null;
  @Text('`BASIC`: the user name.', { optional, max: 1000 }) username?: string | null;
  @Text('`BASIC`: the password.', { optional, max: 65_536 }) password?: string | null;
  @Text(
    '`OAUTH2`: the refresh token. Giving the same one again keeps whatever the provider has rotated it to.',
    secret,
  )
  refreshToken?: string | null;
  @Name('`AWS_SIGV4`: the access key id.', { optional }) accessKeyId?: string | null;
  @Text('`AWS_SIGV4`: the secret access key.', secret) secretAccessKey?: string | null;
  @Text('`AWS_SIGV4`: the token of temporary keys.', secret) sessionToken?: string | null;
  @Nested(TlsInputDto, "`NONE`: the user's client certificate and its key.", { optional })
  tls?: TlsInputDto | null;
}

export class ConnectLinkDto {
  @Text("Leads to the provider's consent page. Only a finished consent uses it up.", {
    example: 'http://127.0.0.1:3000/oauth/connect?token=3f9a',
  })
  connectUrl!: string;
  @Time('When the link stops working.', { example: A_TIME }) expiresAt!: Date;
}

export class ConfirmDto {
  @Text('The code that the browser got after the consent, in any letter case.', {
    min: 1,
    max: 100,
    example: 'K7QM-X2TD',
  })
  code!: string;
}
