import { Check, Column, Entity, ForeignKey, Index } from 'typeorm';
import { OwnedEntity } from '../../platform/auth/owned.entity.js';
import { IdColumn, JsonColumn } from '../../platform/database/columns.js';
import type { Sealed } from '../../platform/secrets/cipher.js';
import { AgentEntity } from '../agents/agent.entity.js';
import { SkillEntity } from '../skills/skill.entity.js';
import type { Approval } from '../tools/approval.js';
import type { Bindings } from '../tools/attachment.js';
import type { BuiltInName } from '../tools/built-ins.js';
import { ToolEntity } from '../tools/tool.entity.js';
import type { Trigger } from '../tools/trigger.js';
import type { Access } from './connection.js';

@Entity('connections')
@Index(['accountId', 'id'])
@Check('connections_one_target', 'num_nonnulls(tool_id, built_in, skill_id) = 1')
export class ConnectionEntity extends OwnedEntity {
  @IdColumn() id!: number;
  @Column('uuid') @ForeignKey(() => AgentEntity, { onDelete: 'CASCADE' }) @Index() agentId!: string;
  @Column('int', { nullable: true }) @ForeignKey(() => ToolEntity) @Index() toolId!: number | null;
  @Column('text', { nullable: true }) builtIn!: BuiltInName | null;
  @Column('int', { nullable: true }) @ForeignKey(() => SkillEntity) @Index() skillId!: number | null;
  @JsonColumn() trigger!: Trigger | null;
  @Column('text') parameters!: Sealed<Bindings>;
  @JsonColumn() approval!: Approval | null;
  @Column('text') access!: Access;
  @Column('text', { array: true, nullable: true }) states!: string[] | null;
  @Column('float8', { nullable: true }) position!: number | null;
}
