import { Injectable } from '@nestjs/common';
import { Batcher } from '../common/batcher.js';
import type { JsonObject } from '../common/json.js';
import type { Context } from '../platform/auth/context.js';
import { Database } from '../platform/database/database.js';
import { HISTORY_PAGE, type Page, type PageRequest, paginate } from '../platform/database/paging.js';
import { NotFoundError } from '../platform/errors/errors.js';
import { Cipher } from '../platform/secrets/cipher.js';
import type { User } from '../run-store/run-owner.js';
import { UserEntity } from './user.entity.js';

export interface SeenUser extends User {
  createdAt: Date;
}

type Wanted = { accountId: number; id: string };

const ROW = 'ref, user_id AS id, created_at AS "createdAt"';
const FIND = {
  name: 'find_users',
  text: `
    SELECT (SELECT ref FROM users WHERE account_id = wanted.account_id AND user_id = wanted.id COLLATE "C") AS ref
    FROM unnest($1::int[], $2::text[]) WITH ORDINALITY AS wanted (account_id, id, place) ORDER BY place`,
};
const ADD = `
  INSERT INTO users (account_id, user_id) VALUES ($1, $2)
  ON CONFLICT (account_id, user_id) DO UPDATE SET created_at = users.created_at RETURNING ref`;

/** Users are never cached, since another replica may erase one. Concurrent reads share a query. */
@Injectable()
export class UsersService {
  private readonly refs = new Batcher(async (wanted: Wanted[]) => {
    const values = [wanted.map(({ accountId }) => accountId), wanted.map(({ id }) => id)];
    return (await this.db.query<{ ref: number | null }>({}, FIND, values)).map(({ ref }) => ref);
  });

  constructor(
    private readonly db: Database,
    private readonly cipher: Cipher,
  ) {}

  /** A user exists from the first time that a host names them. Call it outside any transaction. */
  async meet(ctx: Context, id: string): Promise<User> {
    const known = await this.refs.add({ accountId: ctx.account.id, id });
    const ref = known ?? (await this.db.query<User>({}, ADD, [ctx.account.id, id]))[0]?.ref;
    return { ref: ref as number, id };
  }

  /** Like `meet`, and also marks the request's stored reply as the user's, so that it is erased with them. */
  async meetSubject(ctx: Context, id: string): Promise<User> {
    const user = await this.meet(ctx, id);
    ctx.subject = { userRef: user.ref };
    return user;
  }

  async isErased(ctx: Context, { ref, id }: User): Promise<boolean> {
    return (await this.refs.add({ accountId: ctx.account.id, id })) !== ref;
  }

  async find(ctx: Context, id: string): Promise<SeenUser | undefined> {
    const sql = `SELECT ${ROW} FROM users WHERE account_id = $1 AND user_id = $2`;
    return (await this.db.query<SeenUser>(ctx, sql, [ctx.account.id, id]))[0];
  }

  async get(ctx: Context, id: string): Promise<SeenUser> {
    const user = await this.find(ctx, id);
    if (!user) throw new NotFoundError('user', id);
    return user;
  }

  list(ctx: Context, request: PageRequest & { prefix?: string }): Promise<Page<SeenUser>> {
    const order = { defaultLimit: HISTORY_PAGE, format: /^[^\0]+$/, positionOf: ({ id }: SeenUser) => id };
    const sql = `
      SELECT ${ROW} FROM users WHERE account_id = $1 AND user_id > $2 AND starts_with(user_id, $3) ORDER BY user_id LIMIT $4`;
    return paginate(request, order, (after = '', take) =>
      this.db.query<SeenUser>(ctx, sql, [ctx.account.id, after, request.prefix ?? '', take]),
    );
  }

  async readStorage(ctx: Context, { ref }: User): Promise<JsonObject> {
    const sql = 'SELECT storage FROM users WHERE ref = $1 AND account_id = $2';
    const [row] = await this.db.query<Pick<UserEntity, 'storage'>>(ctx, sql, [ref, ctx.account.id]);
    return row?.storage ? this.cipher.open(row.storage) : { user_storage: {} };
  }
}
