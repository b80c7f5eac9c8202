import { Body, Controller, Get, Param, Post, Put, Query } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { AccountsService } from '../../platform/auth/accounts.service.js';
import type { Context } from '../../platform/auth/context.js';
import { mapPage } from '../../platform/database/paging.js';
import { API_PREFIX, Caller, Operation } from '../http/operation.js';
import {
  AccountDto,
  AccountPageDto,
  AccountPath,
  CreateAccountDto,
  NewAccountDto,
  toAccountDto,
  UpdateAccountDto,
} from './accounts.dto.js';
import { PageQuery } from './common.dto.js';

@ApiTags('Accounts')
@Controller(`${API_PREFIX}/accounts`)
export class AccountsController {
  constructor(private readonly accounts: AccountsService) {}

  @Get()
  @Operation('listAccounts', {
    sdk: 'accounts.list',
    allow: 'operate',
    returns: AccountPageDto,
    summary: 'List accounts',
    description: 'Every account of this installation, oldest first.',
  })
  async list(@Caller() ctx: Context, @Query() page: PageQuery): Promise<AccountPageDto> {
    return mapPage(await this.accounts.list(ctx, page), toAccountDto);
  }

  @Post()
  @Operation('createAccount', {
    sdk: 'accounts.create',
    allow: 'operate',
    returns: NewAccountDto,
    creates: true,
    summary: 'Create an account',
    description: 'Makes a tenant that shares nothing with the others, and its first admin key.',
  })
  async create(@Caller() ctx: Context, @Body() body: CreateAccountDto): Promise<NewAccountDto> {
    const account = await this.accounts.create(ctx, body);
    return { ...toAccountDto(account), apiKey: account.apiKey };
  }

  @Get(':accountId')
  @Operation('getAccount', {
    sdk: 'accounts.get',
    allow: 'operate',
    returns: AccountDto,
    summary: 'Read an account',
    description: 'Its name and allow list.',
  })
  async get(@Caller() ctx: Context, @Param() { accountId }: AccountPath): Promise<AccountDto> {
    return toAccountDto(await this.accounts.get(ctx, accountId));
  }

  @Put(':accountId')
  @Operation('updateAccount', {
    sdk: 'accounts.update',
    allow: 'operate',
    returns: AccountDto,
    summary: 'Update an account',
    description: 'A new allow list holds from the next call.',
  })
  async update(
    @Caller() ctx: Context,
    @Param() { accountId }: AccountPath,
    @Body() body: UpdateAccountDto,
  ): Promise<AccountDto> {
    return toAccountDto(await this.accounts.update(ctx, accountId, body));
  }
}
