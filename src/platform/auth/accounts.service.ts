import { Injectable } from '@nestjs/common';
import { randomBytes } from 'node:crypto';
import { MoreThan } from 'typeorm';
import { applyChanges, type Changes } from '../../common/changes.js';
import { messageOf } from '../../common/errors.js';
import { isSameJson } from '../../common/json.js';
import { CatalogCache } from '../database/catalog-cache.js';
import { Database, type Scope } from '../database/database.js';
import { type Page, type PageRequest, paginateById } from '../database/paging.js';
import { type Precondition, requireRevision, type Revised } from '../database/revision.js';
import { parseAllowEntry } from '../egress/allow-list.js';
import { NotFoundError, refuseIfAny } from '../errors/errors.js';
import { AccountEntity, DATA_VERSION } from './account.entity.js';
import { ApiKeysService } from './api-keys.service.js';

type AccountFields = Pick<AccountEntity, 'name' | 'egressAllow'>;
export type NewAccount = AccountEntity & { apiKey: string };

const DEFAULTS: AccountFields = { name: 'Default', egressAllow: [] };

@Injectable()
export class AccountsService {
  constructor(
    private readonly db: Database,
    private readonly cache: CatalogCache,
    private readonly keys: ApiKeysService,
  ) {}

  /** Makes the first account where the database is empty. */
  createFirst(adminKey?: string): Promise<NewAccount | undefined> {
    return this.db.transaction<Scope, NewAccount | undefined>({}, async (tx) => {
      // Replicas may start together.
      await this.db.query(tx, 'SELECT FROM installation FOR UPDATE');
      return (await this.findFirst(tx)) ? undefined : this.insert(tx, DEFAULTS, true, adminKey);
    });
  }

  findFirst(scope: Scope = {}): Promise<AccountEntity | null> {
    return this.db.table(scope, AccountEntity).findOneBy({ isFirst: true });
  }

  create(scope: Scope, input: Changes<AccountFields>): Promise<NewAccount> {
    return this.db.transaction(scope, (tx) => this.insert(tx, merge(undefined, input), false));
  }

  list(scope: Scope, page: PageRequest): Promise<Page<AccountEntity>> {
    return paginateById(page, (afterId, take) =>
      this.db
        .table(scope, AccountEntity)
        .find({ where: { id: MoreThan(afterId) }, order: { id: 'ASC' }, take }),
    );
  }

  async get(scope: Scope, id: number): Promise<AccountEntity> {
    const account = await this.db.table(scope, AccountEntity).findOneBy({ id });
    if (!account) throw new NotFoundError('account', id);
    return account;
  }

  update(
    scope: Scope & Precondition,
    id: number,
    changes: Changes<AccountFields> & Revised,
  ): Promise<AccountEntity> {
    return this.cache.edit({ ...scope, account: { id } }, async (tx) => {
      const account = await this.get(tx, id);
      requireRevision('account', account.ownRevision, tx, changes);
      const merged = merge(account, changes);
      if (isSameJson(account, { ...account, ...merged })) return account;
      const fields = { ...merged, ownRevision: account.ownRevision + 1 };
      await this.db.table(tx, AccountEntity).update({ id }, fields);
      tx.touched?.add(`account ${id}`);
      return { ...account, ...fields };
    });
  }

  private async insert(
    tx: Scope,
    fields: AccountFields,
    isFirst: boolean,
    adminKey?: string,
  ): Promise<NewAccount> {
    const namespace = `ns_${randomBytes(8).toString('hex')}`;
    const account = await this.db
      .table(tx, AccountEntity)
      .save({ ...fields, namespace, isFirst, dataVersion: DATA_VERSION });
    const { key } = await this.cache.editWithin({ ...tx, account }, (edit) => {
      edit.touched?.add(`account ${account.id}`);
      return this.keys.create(edit, { name: 'Admin', role: 'ADMIN' }, adminKey);
    });
    return { ...account, apiKey: key };
  }
}

function merge(current: AccountFields | undefined, changes: Changes<AccountFields>): AccountFields {
  const fields = applyChanges(DEFAULTS, current, changes);
  refuseIfAny(
    fields.egressAllow.flatMap((entry, index) => {
      try {
        parseAllowEntry(entry);
        return [];
      } catch (error) {
        return { path: ['egressAllow', index], message: messageOf(error), code: 'invalid_value' };
      }
    }),
  );
  return fields;
}
