import { Body, Controller, Delete, Get, Param, Post, Query } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { ApiKeysService } from '../../platform/auth/api-keys.service.js';
import { type Context, may } from '../../platform/auth/context.js';
import { mapPage } from '../../platform/database/paging.js';
import { AgentEdits } from '../../editing/agent-edits.service.js';
import { API_PREFIX, Caller, Operation } from '../http/operation.js';
import {
  ApiKeyPageDto,
  ApiKeyPath,
  CreateApiKeyDto,
  IssuedApiKeyDto,
  MeDto,
  toApiKeyDto,
} from './accounts.dto.js';
import { PageQuery } from './common.dto.js';

@ApiTags('Keys')
@Controller(API_PREFIX)
export class ApiKeysController {
  constructor(
    private readonly keys: ApiKeysService,
    private readonly edits: AgentEdits,
  ) {}

  @Get('me')
  @Operation('getMe', {
    sdk: 'me.get',
    allow: 'identify',
    returns: MeDto,
    summary: 'Identify the caller',
    description: 'The account and role of the key that made the request.',
  })
  me(@Caller() ctx: Context): MeDto {
    const { account, key } = ctx;
    const { id, name, namespace } = account;
    return {
      ok: true,
      data: {
        account: { id, name, namespace },
        user: null,
        key: { id: key.id, name: key.name, role: key.role, isOperator: may(ctx, 'operate') },
      },
    };
  }

  @Get('api-keys')
  @Operation('listApiKeys', {
    sdk: 'apiKeys.list',
    allow: 'keys',
    returns: ApiKeyPageDto,
    summary: 'List keys',
    description: 'The keys that have not been revoked, without the keys themselves.',
  })
  async list(@Caller() ctx: Context, @Query() page: PageQuery): Promise<ApiKeyPageDto> {
    return mapPage(await this.keys.list(ctx, page), toApiKeyDto);
  }

  @Post('api-keys')
  @Operation('createApiKey', {
    sdk: 'apiKeys.create',
    allow: 'keys',
    returns: IssuedApiKeyDto,
    creates: true,
    summary: 'Create a key',
    description: 'The key is shown once, and stored only as a hash.',
  })
  async create(@Caller() ctx: Context, @Body() body: CreateApiKeyDto): Promise<IssuedApiKeyDto> {
    const issued = await this.edits.issueKey(ctx, body);
    return { ...toApiKeyDto(issued), key: issued.key };
  }

  @Delete('api-keys/:keyId')
  @Operation('deleteApiKey', {
    sdk: 'apiKeys.delete',
    allow: 'keys',
    summary: 'Revoke a key',
    description: 'It stops working at once on this replica, and within a second on the others.',
  })
  revoke(@Caller() ctx: Context, @Param() { keyId }: ApiKeyPath): Promise<void> {
    return this.keys.revoke(ctx, keyId);
  }
}
