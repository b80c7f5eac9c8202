import { Injectable } from '@nestjs/common';
import type { Context } from '../platform/auth/context.js';
import { Database } from '../platform/database/database.js';
import { NotFoundError } from '../platform/errors/errors.js';
import { Cipher } from '../platform/secrets/cipher.js';
import type { MessageEntity } from './message.entity.js';
import type { Message } from './session.js';

/** Names one row as it stood at one moment. */
export interface MessageVersion {
  id: string;
  version: string;
}

export type StoredMessage = Message & MessageVersion;
export type MessageContent = Omit<Message, 'createdAt'>;
type Row = Pick<MessageEntity, 'content' | 'createdAt'> & MessageVersion;

const OWN_SESSION = 'SELECT id FROM sessions WHERE id = $1 AND account_id = $2';
// Sealed text starts with a random nonce, so its first characters change with every write.
const VERSION = 'left(content, 16)';
// The last two rows are read whatever their size, because they are the turn that may be resumed.
const LATEST = `
  SELECT id, ${VERSION} AS version, content, created_at AS "createdAt" FROM (
    SELECT *, sum(octet_length(content)) OVER newest AS bytes, row_number() OVER newest AS place
    FROM (SELECT * FROM messages WHERE session_id = (${OWN_SESSION}) ORDER BY id DESC LIMIT 1000) AS latest
    WINDOW newest AS (ORDER BY id DESC)
  ) AS sized WHERE bytes < 8000000 OR place <= 2 ORDER BY id`;
const ADD = `
  INSERT INTO messages (session_id, content) SELECT id, $3 FROM (${OWN_SESSION}) AS own
  RETURNING id, ${VERSION} AS version`;
const REPLACE = `
  UPDATE messages SET content = $3, created_at = now()
  WHERE session_id = (${OWN_SESSION}) AND id = $4 AND ${VERSION} = $5
  RETURNING id, ${VERSION} AS version`;

/** A session's transcript, in which the row of a chat turn is rewritten as the turn goes on. */
@Injectable()
export class MessageStore {
  constructor(
    private readonly db: Database,
    private readonly cipher: Cipher,
  ) {}

  /** Returns the latest thousand messages, oldest first. */
  async list(ctx: Context, sessionId: string): Promise<StoredMessage[]> {
    const rows = await this.db.query<Row>(ctx, LATEST, [sessionId, ctx.account.id]);
    return rows.map(({ content, ...row }) => ({ ...this.cipher.open(content), ...row }));
  }

  async add(ctx: Context, sessionId: string, content: MessageContent): Promise<MessageVersion> {
    const values = [sessionId, ctx.account.id, this.cipher.seal(content)];
    const [added] = await this.db.query<MessageVersion>(ctx, ADD, values);
    if (!added) throw new NotFoundError('session', sessionId);
    return added;
  }

  /** Rewrites a message and moves its time to now. Returns nothing if someone else has rewritten it since. */
  async replace(
    ctx: Context,
    sessionId: string,
    { id, version }: MessageVersion,
    content: MessageContent,
  ): Promise<MessageVersion | undefined> {
    const values = [sessionId, ctx.account.id, this.cipher.seal(content), id, version];
    return (await this.db.query<MessageVersion>(ctx, REPLACE, values))[0];
  }

  /** Reads the clock that messages are timed by, which all replicas share. */
  async now(ctx: Context): Promise<Date> {
    const [row] = await this.db.query<{ now: Date }>(ctx, 'SELECT now()::timestamptz(3) AS now');
    return (row as { now: Date }).now;
  }
}
