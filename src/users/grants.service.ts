import { Injectable } from '@nestjs/common';
import type { Credential, SignIn } from '../catalog/credentials/credential.js';
import {
  OAuthTokensService,
  type StoredTokens,
  type Token,
  tokenColumnsOf,
  type TokenPlace,
} from '../catalog/credentials/oauth-tokens.service.js';
import { SignInNeededError, TokenError } from '../catalog/credentials/request-token.js';
import { goodForMsOf, type Tokens } from '../catalog/credentials/token-reply.js';
import { Batcher } from '../common/batcher.js';
import { toCanonicalJson } from '../common/json.js';
import { groupBy } from '../common/lists.js';
import type { Context } from '../platform/auth/context.js';
import { Database, type Scope } from '../platform/database/database.js';
import { Leases } from '../platform/database/leases.js';
import { Cipher } from '../platform/secrets/cipher.js';
import { ERASED, type User } from '../run-store/run-owner.js';
import { type NewGrant, withGrant } from './build-grant.js';
import { OAuthProvider } from './oauth-provider.js';
import { GrantEntity } from './user.entity.js';

/** A grant without its secrets. */
export interface GrantSummary {
  credentialId: number;
  credentialName: string;
  status: 'ACTIVE' | 'REFUSED';
  givenAt: Date;
}

/** A grant as one call uses it. */
export interface OpenGrant {
  /** Differs for each grant, and whenever one is replaced. */
  stamp: string;
  signIn: SignIn;
  /** For OAuth: a token other than `rejected`. Throws a `SignInNeededError` once the provider refuses the grant. */
  getToken(rejected?: string): Promise<Token>;
}

type Wanted = Pick<GrantEntity, 'userRef' | 'credentialId' | 'epoch'>;
type Row = Pick<GrantEntity, 'stamp' | 'secrets'> & Omit<StoredTokens, 'signIn'>;

const OWN = 'user_ref = $1 AND credential_id = $2';
const FIND = {
  name: 'find_grants',
  text: `
    SELECT own.* FROM unnest($1::int[], $2::int[], $3::int[]) WITH ORDINALITY AS wanted (user_ref, credential_id, epoch, place)
    LEFT JOIN LATERAL (
      SELECT stamp, secrets, ${tokenColumnsOf('grants')} FROM grants
      WHERE user_ref = wanted.user_ref AND credential_id = wanted.credential_id AND epoch = wanted.epoch AND NOT is_refused LIMIT 1
    ) AS own ON true ORDER BY place`,
};
// The same grant again changes nothing, since the provider may have rotated its token and would refuse the first one.
const PUT = `
  INSERT INTO grants SELECT $1, $2, gen_random_uuid(), $3, $4, $5, $6, $7, now() + $8 * interval '1 millisecond', false, now()
  WHERE owner_of($1, NULL) <> ${ERASED}
  ON CONFLICT (user_ref, credential_id) DO UPDATE SET
    stamp = excluded.stamp, epoch = excluded.epoch, digest = excluded.digest, secrets = excluded.secrets,
    refresh_token = excluded.refresh_token, access_token = excluded.access_token,
    access_expires_at = excluded.access_expires_at, is_refused = false, given_at = now()
  WHERE (grants.digest, grants.epoch, grants.is_refused) <> (excluded.digest, excluded.epoch, false)`;
const READ_TOKENS = `
  SELECT sign_in AS "signIn", ${tokenColumnsOf('grants')} FROM grants JOIN credentials ON id = credential_id
  WHERE ${OWN} AND stamp = $3 AND grants.epoch = credentials.epoch AND NOT is_refused`;
const WRITE_TOKENS = `
  UPDATE grants SET refresh_token = coalesce($4, refresh_token), access_token = $5, access_expires_at = now() + $6 * interval '1 millisecond'
  WHERE ${OWN} AND stamp = $3`;
const WITHDRAW = `UPDATE grants SET is_refused = true WHERE ${OWN} RETURNING stamp, epoch, ${tokenColumnsOf('grants')}`;
const LIST = `
  SELECT user_ref AS "userRef", credential_id AS "credentialId", name AS "credentialName", given_at AS "givenAt",
    CASE WHEN is_refused THEN 'REFUSED' ELSE 'ACTIVE' END AS status
  FROM grants JOIN credentials ON id = credential_id AND grants.epoch = credentials.epoch
  WHERE user_ref = ANY ($1) AND account_id = $2 ORDER BY credential_id`;

/** Users' own sign-ins. They are no part of the catalogue, so storing one touches neither its cache nor its lock. */
@Injectable()
export class GrantsService {
  private readonly reads = new Batcher((wanted: Wanted[]) =>
    this.db.query<Row | { stamp: null }>(
      {},
      FIND,
      (['userRef', 'credentialId', 'epoch'] as const).map((field) => wanted.map((each) => each[field])),
    ),
  );

  constructor(
    private readonly db: Database,
    private readonly cipher: Cipher,
    private readonly leases: Leases,
    private readonly tokens: OAuthTokensService,
    private readonly provider: OAuthProvider,
  ) {}

  /** Returns nothing if the user has no grant, or one that the provider has refused. */
  async open(ctx: Context, { ref: userRef }: User, credential: Credential): Promise<OpenGrant | undefined> {
    const row = await this.reads.add({ userRef, credentialId: credential.id, epoch: credential.epoch });
    if (row.stamp === null) return undefined;
    const { stamp, secrets } = row;
    return {
      stamp,
      signIn: secrets ? withGrant(credential.signIn, this.cipher.open(secrets)) : credential.signIn,
      getToken: async (rejected) =>
        (rejected === undefined && this.tokens.open(row, credential.signIn)) ||
        this.tokens.renew(ctx, credential, this.placeOf(userRef, credential, stamp), rejected),
    };
  }

  async put(
    scope: Scope,
    userRef: number,
    { id, epoch }: Pick<Credential, 'id' | 'epoch'>,
    { secrets, tokens }: NewGrant,
  ): Promise<void> {
    const seal = (value: unknown): string | null => (value === undefined ? null : this.cipher.seal(value));
    const digest = this.cipher.digest(toCanonicalJson([secrets, tokens]));
    const lifetime = tokens?.accessToken ? goodForMsOf(tokens as Tokens) : null;
    const values = [
      userRef,
      id,
      epoch,
      digest,
      seal(secrets),
      seal(tokens?.refreshToken),
      seal(tokens?.accessToken),
      lifetime,
    ];
    await this.db.query(scope, PUT, values);
  }

  async listOf(ctx: Context, users: Pick<User, 'ref'>[]): Promise<Map<number, GrantSummary[]>> {
    const rows = await this.db.query<GrantSummary & { userRef: number }>(ctx, LIST, [
      users.map(({ ref }) => ref),
      ctx.account.id,
    ]);
    const byUser = groupBy(rows, ({ userRef }) => userRef);
    return new Map([...byUser].map(([ref, own]) => [ref, own.map(({ userRef, ...grant }) => grant)]));
  }

  /**
   * Takes a grant out of use, revokes it where the provider allows that, and returns whether there was one.
   * The row goes last, so that a repeat after a crash still has the token to revoke.
   */
  remove(ctx: Context, userRef: number, credential: Credential): Promise<boolean> {
    const own = [userRef, credential.id];
    // Under the lease, so that the token which is revoked is not one that a renewal has just replaced.
    return this.leases.hold(leaseOf(userRef, credential), AbortSignal.timeout(60_000), async () => {
      const [row] = await this.db.query<Row & { epoch: number }>({}, WITHDRAW, own);
      if (!row) return false;
      const token = row.epoch === credential.epoch && (row.refreshToken ?? row.accessToken);
      const hint = row.refreshToken ? 'refresh_token' : 'access_token';
      if (token) await this.provider.revoke(ctx, credential, this.cipher.open(token), hint);
      await this.db.query({}, `DELETE FROM grants WHERE ${OWN} AND stamp = $3`, [...own, row.stamp]);
      return true;
    });
  }

  private placeOf(userRef: number, credential: Credential, stamp: string): TokenPlace {
    const own = [userRef, credential.id, stamp];
    return {
      name: leaseOf(userRef, credential),
      read: async () => {
        const [stored] = await this.db.query<StoredTokens>({}, READ_TOKENS, own);
        if (stored) return stored;
        const now = await this.reads.add({ userRef, credentialId: credential.id, epoch: credential.epoch });
        throw new (now.stamp ? TokenError : SignInNeededError)(
          "The user's grant was changed during the call. Try again",
        );
      },
      write: (_, ...renewed) => this.db.query({}, WRITE_TOKENS, [...own, ...renewed]),
      refuse: () => this.db.query({}, `UPDATE grants SET is_refused = true WHERE ${OWN} AND stamp = $3`, own),
    };
  }
}

function leaseOf(userRef: number, { id }: Credential): string {
  return `grant ${userRef} ${id}`;
}
