import { Injectable, type OnApplicationShutdown } from '@nestjs/common';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Context } from '../../platform/auth/context.js';
import { Database, isOutage } from '../../platform/database/database.js';
import { Leases } from '../../platform/database/leases.js';
import { Egress } from '../../platform/egress/egress.js';
import { Cipher } from '../../platform/secrets/cipher.js';
import type { CredentialEntity } from './credential.entity.js';
import type { Credential, OAuthSignIn } from './credential.js';
import { requestToken, TokenError } from './request-token.js';
import type { Grant } from './token-reply.js';

export interface Token {
  value: string;
  /** On this process's monotonic clock. Infinite where the provider named no lifetime. */
  goodUntil: number;
}

type Stored = Pick<CredentialEntity, 'signIn' | 'accessToken' | 'refreshToken'> & {
  goodForMs: number | null;
};

const READ = `
  SELECT sign_in AS "signIn", access_token AS "accessToken", refresh_token AS "refreshToken",
    (extract(epoch FROM access_expires_at - now()) * 1000)::float8 AS "goodForMs"
  FROM credentials WHERE id = $1 AND origins = $2`;

// Nothing is stored over a sign-in that someone replaced meanwhile, but a rotated token outlives other edits.
const STORE = `
  UPDATE credentials SET
    refresh_token = coalesce($4, refresh_token),
    access_token = CASE WHEN sign_in = $2 THEN $5 END,
    access_expires_at = now() + $6 * interval '1 millisecond'
  WHERE id = $1 AND refresh_token IS NOT DISTINCT FROM $3`;

/** Access tokens, renewed by one caller at a time across replicas. */
@Injectable()
export class OAuthTokensService implements OnApplicationShutdown {
  // Keyed by the cached credential, so an edit forgets its token too.
  private readonly known = new WeakMap<Credential, Token>();
  private readonly renewals = new Map<Credential, Promise<Token>>();

  constructor(
    private readonly db: Database,
    private readonly leases: Leases,
    private readonly cipher: Cipher,
    private readonly egress: Egress,
  ) {}

  /** Gives a token other than `rejected`. It takes no signal: a rotation, once asked for, must be stored. */
  async get(ctx: Context, credential: Credential, rejected?: string): Promise<Token> {
    const known = this.known.get(credential);
    if (known && known.value !== rejected && performance.now() < known.goodUntil) return known;

    let renewal = this.renewals.get(credential);
    if (!renewal) {
      renewal = this.renewUnderLease(ctx, credential, rejected).finally(() =>
        this.renewals.delete(credential),
      );
      this.renewals.set(credential, renewal);
    }
    const token = await renewal;
    this.known.set(credential, token);
    return token;
  }

  /** A renewal that is cut short would lose a rotated refresh token. */
  async onApplicationShutdown(): Promise<void> {
    await Promise.allSettled(this.renewals.values());
  }

  private renewUnderLease(ctx: Context, credential: Credential, rejected?: string): Promise<Token> {
    return this.leases.hold(`credential ${credential.id}`, AbortSignal.timeout(60_000), () =>
      this.renew(ctx, credential, rejected),
    );
  }

  private async renew(ctx: Context, { id, name, origins }: Credential, rejected?: string): Promise<Token> {
    const [stored] = await this.db.query<Stored>({}, READ, [id, origins]);
    if (!stored) throw new TokenError(`Credential "${name}" was changed during the call. Try again`);
    const value = stored.accessToken && this.cipher.open(stored.accessToken);
    const remainingMs = stored.goodForMs ?? Infinity;
    if (value && value !== rejected && remainingMs > 0)
      return { value, goodUntil: performance.now() + remainingMs };

    const signIn = this.cipher.open(stored.signIn) as OAuthSignIn;
    const refreshToken = stored.refreshToken ? this.cipher.open(stored.refreshToken) : undefined;
    const grant = await requestToken(this.egress, ctx.account.allowList, {
      id,
      name,
      origins,
      signIn,
      refreshToken,
    });
    // Renewed a little early, so that it does not lapse on the way.
    const seconds = grant.expiresInSeconds;
    const goodForMs = seconds === undefined ? null : (seconds - Math.min(30, seconds / 10)) * 1000;
    await this.store(id, stored, grant, goodForMs);
    return { value: grant.accessToken, goodUntil: performance.now() + (goodForMs ?? Infinity) };
  }

  // A rotated token exists only here until it is stored, so this waits out a short outage.
  private async store(id: number, stored: Stored, grant: Grant, goodForMs: number | null): Promise<void> {
    const rotated = stored.refreshToken && grant.refreshToken ? this.cipher.seal(grant.refreshToken) : null;
    const values = [
      id,
      stored.signIn,
      stored.refreshToken,
      rotated,
      this.cipher.seal(grant.accessToken),
      goodForMs,
    ];
    for (let attempt = 1; ; attempt++) {
      try {
        return void (await this.db.query({}, STORE, values));
      } catch (error) {
        if (!isOutage(error) || attempt === 60) throw error;
        await sleep(1000);
      }
    }
  }
}
