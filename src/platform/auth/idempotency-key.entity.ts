import { Column, Entity, Index, PrimaryColumn } from 'typeorm';
import { NowColumn } from '../database/columns.js';
import type { Sealed } from '../secrets/cipher.js';

export interface StoredReply {
  status: number;
  body: string;
  etag?: string;
}

/** A large reply is kept compressed, which also moves most of the work of storing it off the event loop. */
export type PackedReply = StoredReply | (Omit<StoredReply, 'body'> & { gzipped: string });

@Entity('idempotency_keys')
export class IdempotencyKeyEntity {
  /** A digest of the API key's id, the path and the caller's key. */
  @PrimaryColumn('text') id!: string;
  @Column('text') requestHash!: string;
  @Column('text', { nullable: true }) reply!: Sealed<PackedReply> | null;
  /** Renewed while the first request runs. Past it with no reply, that request has died. */
  @Column('timestamptz') aliveUntil!: Date;
  @NowColumn() @Index() createdAt!: Date;
}
