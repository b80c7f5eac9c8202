import { Column, Entity, Index } from 'typeorm';
import { OwnedEntity } from '../platform/auth/owned.entity.js';
import { IdColumn } from '../platform/database/columns.js';
import type { Sealed } from '../platform/secrets/cipher.js';
import type { WebhookEvent } from '../run-store/run-events.js';

@Entity('webhooks')
@Index(['accountId'])
export class WebhookEntity extends OwnedEntity {
  @IdColumn() id!: number;
  /** Encrypted, since many receivers have a token in their URL. */
  @Column('text') url!: Sealed<string>;
  @Column('text') secret!: Sealed<string>;
  @Column('text', { array: true }) events!: WebhookEvent[];
  /** None means all. An id stays after its tool is deleted, so that a delete never widens the webhook. */
  @Column('int', { array: true }) toolIds!: number[];
  @Column('uuid', { array: true }) agentIds!: string[];
}
