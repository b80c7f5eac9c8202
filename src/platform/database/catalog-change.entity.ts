import { Column, Entity, PrimaryColumn } from 'typeorm';

/** One of an account's latest edits, from which replicas learn what to drop from their caches. */
@Entity('catalog_changes')
export class CatalogChangeEntity {
  @PrimaryColumn('int') accountId!: number;
  @PrimaryColumn('bigint') revision!: string;
  /** Tells it from another edit of the same revision, after the database has gone back to an earlier state. */
  @Column('uuid') stamp!: string;
  /** The rows that it wrote, each as a noun and an id: `tool 7`. */
  @Column('text', { array: true }) touched!: string[];
}
