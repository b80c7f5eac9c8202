import type { AccountEntity } from '../../platform/auth/account.entity.js';
import type { ApiKeyEntity } from '../../platform/auth/api-key.entity.js';
import { type Role, ROLES } from '../../platform/auth/context.js';
import { Choice, Field, Flag, Id, Name, Nested, Text, Uuid } from '../http/fields.js';
import { ChangesOf, StoredOf } from '../http/mapped-types.js';
import { AcceptsEcho } from '../http/read-dto.js';
import { CreatedAt, PageOf, ReadRevision, Revision } from './common.dto.js';

const A_KEY = 'ty_(shown once)';

class AccountNameDto {
  @Id("The account's id.", { example: 1 }) id!: number;
  @Text('Its name.', { example: 'Default' }) name!: string;
  @Text('A stable identifier that no other account has.', { example: 'ns_5f1c0a9e7b3d2c44' })
  namespace!: string;
}

class KeyNameDto {
  @Id("The key's id.", { example: 1 }) id!: number;
  @Text('Its name.', { example: 'Admin' }) name!: string;
  @Choice(ROLES, 'Its role.', { example: 'ADMIN' }) role!: Role;
  @Flag('Whether it may manage accounts, as an `ADMIN` key of the first account may.', { example: true })
  isOperator!: boolean;
}

class IdentityDto {
  @Nested(AccountNameDto, 'The account that the key belongs to.') account!: AccountNameDto;
  @Field({ schema: { type: 'null' } }, 'Always null: keys belong to no person.', { example: null })
  user!: null;
  @Nested(KeyNameDto, 'The key.') key!: KeyNameDto;
}

export class MeDto {
  @Flag('Always true.', { example: true }) ok!: true;
  @Nested(IdentityDto, 'Who is calling.') data!: IdentityDto;
}

export class ApiKeyPath {
  @Id("The key's id.") keyId!: number;
}

export class CreateApiKeyDto {
  @Name('What the key is for.', { example: 'Production host' }) name!: string;
  @Choice(ROLES, 'What the key may do.', { example: 'RUNNER' }) role!: Role;
  @Uuid('Ties a `RUNNER` key to one agent. Required for a `CLIENT` key.', { optional: true, nullable: true })
  agentId?: string | null;
}

export class ApiKeyDto extends StoredOf(CreateApiKeyDto) {
  @Id("The key's id.", { example: 2 }) id!: number;
  @Text("The key's last four characters.", { example: '9f3a' }) hint!: string;
  @CreatedAt() createdAt!: Date;
}

export class IssuedApiKeyDto extends ApiKeyDto {
  @Text('The key itself. It is shown only here.', { example: A_KEY }) key!: string;
}

export class ApiKeyPageDto extends PageOf(ApiKeyDto) {}

export function toApiKeyDto({ id, name, role, agentId, hint, createdAt }: ApiKeyEntity): ApiKeyDto {
  return { id, name, role, agentId, hint, createdAt };
}

export class AccountPath {
  @Id("The account's id.") accountId!: number;
}

export class CreateAccountDto {
  @Name("The account's name.", { example: 'Logistics team' }) name!: string;

  @Text('Non-public destinations that its tools may call: `host`, `host:port` or CIDR.', {
    optional: true,
    list: 200,
    max: 300,
    example: ['crm.internal:8443'],
  })
  egressAllow?: string[] | null;
}

export class AccountDto extends StoredOf(CreateAccountDto) {
  @Id("The account's id.", { example: 2 }) id!: number;
  @Text('A stable identifier that no other account has.', { example: 'ns_5f1c0a9e7b3d2c44' })
  namespace!: string;
  @Revision() revision!: number;
  @CreatedAt() createdAt!: Date;
}

@AcceptsEcho(() => AccountDto)
export class UpdateAccountDto extends ChangesOf(CreateAccountDto) {
  @ReadRevision() revision?: number | null;
}

export class NewAccountDto extends AccountDto {
  @Text("The account's first admin key. It is shown only here.", { example: A_KEY }) apiKey!: string;
}

export class AccountPageDto extends PageOf(AccountDto) {}

export function toAccountDto({
  id,
  name,
  namespace,
  egressAllow,
  ownRevision,
  createdAt,
}: AccountEntity): AccountDto {
  return { id, name, namespace, egressAllow, revision: ownRevision, createdAt };
}
