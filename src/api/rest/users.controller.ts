import { Body, Controller, Delete, Get, Param, Post, Put, Query } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { UserGrants } from '../../editing/user-grants.service.js';
import type { Context } from '../../platform/auth/context.js';
import { mapPage } from '../../platform/database/paging.js';
import { ErasureService } from '../../users/erasure.service.js';
import { API_PREFIX, Caller, Operation } from '../http/operation.js';
import {
  ConfirmDto,
  ConnectLinkDto,
  GrantDto,
  GrantPath,
  PutGrantDto,
  toUserDto,
  UserDto,
  UserPageDto,
  UserPath,
  UserQuery,
} from './users.dto.js';

const REACH = "A `RUNNER` key reaches only the credentials that its agent's tools use.";

@ApiTags('Users')
@Controller(`${API_PREFIX}/users`)
export class UsersController {
  constructor(
    private readonly grants: UserGrants,
    private readonly erasure: ErasureService,
  ) {}

  @Get()
  @Operation('listUsers', {
    sdk: 'users.list',
    allow: 'edit',
    returns: UserPageDto,
    summary: 'List users',
    description: 'Everyone whom a session, a call or a grant has named, in the order of their ids.',
  })
  async list(@Caller() ctx: Context, @Query() query: UserQuery): Promise<UserPageDto> {
    return mapPage(await this.grants.list(ctx, query), toUserDto);
  }

  @Get(':userId')
  @Operation('getUser', {
    sdk: 'users.get',
    allow: 'sessions',
    returns: UserDto,
    summary: 'Read a user',
    description: `With their grants, and none of their secrets. ${REACH}`,
  })
  async get(@Caller() ctx: Context, @Param() { userId }: UserPath): Promise<UserDto> {
    return toUserDto(await this.grants.get(ctx, userId));
  }

  @Delete(':userId')
  @Operation('eraseUser', {
    sdk: 'users.erase',
    allow: 'edit',
    summary: 'Erase a user',
    description:
      "Deletes their sessions, messages, grants, storage and files, cancels their waiting runs, and empties their runs and stored replies. Each run's row stays, so counts and business keys hold. It cannot be undone.",
  })
  erase(@Caller() ctx: Context, @Param() { userId }: UserPath): Promise<void> {
    return this.erasure.erase(ctx, userId);
  }

  @Put(':userId/credentials/:credentialId')
  @Operation('putGrant', {
    sdk: 'users.putGrant',
    allow: 'sessions',
    returns: GrantDto,
    summary: "Store a user's grant",
    description: `For a sign-in that you already have. It replaces any earlier one. ${REACH}`,
  })
  put(
    @Caller() ctx: Context,
    @Param() { userId, credentialId }: GrantPath,
    @Body() body: PutGrantDto,
  ): Promise<GrantDto> {
    return this.grants.put(ctx, userId, credentialId, body);
  }

  @Delete(':userId/credentials/:credentialId')
  @Operation('deleteGrant', {
    sdk: 'users.deleteGrant',
    allow: 'sessions',
    summary: "Delete a user's grant",
    description: `It is also revoked, where the credential has a \`revocationUrl\`. ${REACH}`,
  })
  remove(@Caller() ctx: Context, @Param() { userId, credentialId }: GrantPath): Promise<void> {
    return this.grants.remove(ctx, userId, credentialId);
  }

  @Post(':userId/credentials/:credentialId/connect')
  @Operation('connectUser', {
    sdk: 'users.connect',
    allow: 'sessions',
    returns: ConnectLinkDto,
    summary: 'Make a link at which a user consents',
    description: `The consent counts only once its code is confirmed for the same user. ${REACH}`,
  })
  connect(@Caller() ctx: Context, @Param() { userId, credentialId }: GrantPath): Promise<ConnectLinkDto> {
    return this.grants.connect(ctx, userId, credentialId);
  }

  @Post(':userId/confirm')
  @Operation('confirmUser', {
    sdk: 'users.confirm',
    allow: 'sessions',
    returns: GrantDto,
    summary: "Confirm a user's consent",
    description: `Call it for whoever is signed in to your own site, when they press a button. A code from another user's link is a 400, and five wrong tries end the attempt. ${REACH}`,
  })
  confirm(
    @Caller() ctx: Context,
    @Param() { userId }: UserPath,
    @Body() { code }: ConfirmDto,
  ): Promise<GrantDto> {
    return this.grants.confirm(ctx, userId, code);
  }
}
