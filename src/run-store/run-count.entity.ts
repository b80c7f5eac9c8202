import { Column, Entity, Index, PrimaryColumn } from 'typeorm';

/** Runs an hour, kept in the commit that logs them. Zero and the empty string stand for none. */
@Entity('run_counts')
@Index(['accountId', 'connectionId', 'hour'], { where: 'connection_id <> 0' })
export class RunCountEntity {
  @PrimaryColumn('int') accountId!: number;
  @PrimaryColumn('int') toolId!: number;
  @PrimaryColumn('timestamptz') hour!: Date;
  @PrimaryColumn('int') connectionId!: number;
  @PrimaryColumn('text') builtIn!: string;
  @Column('int') runs!: number;
  @Column('int') errors!: number;
}
