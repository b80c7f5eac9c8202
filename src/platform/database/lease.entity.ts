import { Column, Entity, PrimaryColumn } from 'typeorm';

@Entity('leases')
export class LeaseEntity {
  @PrimaryColumn('text') name!: string;
  @Column('uuid') holder!: string;
  @Column('timestamptz') expiresAt!: Date;
}
