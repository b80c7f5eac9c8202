import { Body, Controller, Delete, Get, Param, Post, Put, Query } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { CredentialsService } from '../../catalog/credentials/credentials.service.js';
import { RemovalService } from '../../editing/removal.service.js';
import type { Context } from '../../platform/auth/context.js';
import { mapPage } from '../../platform/database/paging.js';
import { ConsentsService } from '../../users/consents.service.js';
import { API_PREFIX, Caller, Operation } from '../http/operation.js';
import { PageQuery } from './common.dto.js';
import {
  CreateCredentialDto,
  CredentialDto,
  CredentialPageDto,
  CredentialPath,
  toCredentialDto,
  UpdateCredentialDto,
} from './credentials.dto.js';
import { ConfirmDto, ConnectLinkDto } from './users.dto.js';

@ApiTags('Credentials')
@Controller(`${API_PREFIX}/credentials`)
export class CredentialsController {
  constructor(
    private readonly credentials: CredentialsService,
    private readonly removal: RemovalService,
    private readonly consents: ConsentsService,
  ) {}

  @Get()
  @Operation('listCredentials', {
    sdk: 'credentials.list',
    allow: 'read',
    returns: CredentialPageDto,
    summary: 'List credentials',
    description: 'Oldest first, without their secrets.',
  })
  async list(@Caller() ctx: Context, @Query() page: PageQuery): Promise<CredentialPageDto> {
    return mapPage(await this.credentials.list(ctx, page), (each) => toCredentialDto(ctx, each));
  }

  @Post()
  @Operation('createCredential', {
    sdk: 'credentials.create',
    allow: 'edit',
    returns: CredentialDto,
    creates: true,
    summary: 'Create a credential',
    description: 'A sign-in that many tools can share. It is sent only to its `origins`.',
  })
  async create(@Caller() ctx: Context, @Body() body: CreateCredentialDto): Promise<CredentialDto> {
    return toCredentialDto(ctx, await this.credentials.save(ctx, undefined, body));
  }

  @Get(':credentialId')
  @Operation('getCredential', {
    sdk: 'credentials.get',
    allow: 'read',
    returns: CredentialDto,
    summary: 'Read a credential',
    description: 'Everything but its secrets.',
  })
  async get(@Caller() ctx: Context, @Param() { credentialId }: CredentialPath): Promise<CredentialDto> {
    return toCredentialDto(ctx, await this.credentials.get(ctx, credentialId));
  }

  @Put(':credentialId')
  @Operation('updateCredential', {
    sdk: 'credentials.update',
    allow: 'edit',
    returns: CredentialDto,
    summary: 'Update a credential',
    description:
      "A secret that is left out is kept, unless an origin is added, or one of its URLs, `claims` or `tls.ca` changes. Such a change also deletes its users' grants, and is a 409 without `force` if it has any.",
  })
  async update(
    @Caller() ctx: Context,
    @Param() { credentialId }: CredentialPath,
    @Body() body: UpdateCredentialDto,
  ): Promise<CredentialDto> {
    return toCredentialDto(ctx, await this.credentials.save(ctx, credentialId, body));
  }

  @Post(':credentialId/connect')
  @Operation('connectCredential', {
    sdk: 'credentials.connect',
    allow: 'edit',
    returns: ConnectLinkDto,
    summary: 'Make a link at which to sign a shared credential in',
    description:
      'For one with an `authorizationUrl` that is not per user. Open the link, and confirm its code with the same key.',
  })
  async connect(@Caller() ctx: Context, @Param() { credentialId }: CredentialPath): Promise<ConnectLinkDto> {
    return this.consents.createLink(ctx, await this.credentials.get(ctx, credentialId));
  }

  @Post(':credentialId/confirm')
  @Operation('confirmCredential', {
    sdk: 'credentials.confirm',
    allow: 'edit',
    returns: CredentialDto,
    summary: "Confirm a shared credential's sign-in",
    description: 'From then on, its tools act as the person who consented.',
  })
  async confirm(
    @Caller() ctx: Context,
    @Param() { credentialId }: CredentialPath,
    @Body() { code }: ConfirmDto,
  ): Promise<CredentialDto> {
    await this.credentials.get(ctx, credentialId);
    return toCredentialDto(ctx, await this.consents.confirmShared(ctx, credentialId, code));
  }

  @Delete(':credentialId')
  @Operation('deleteCredential', {
    sdk: 'credentials.delete',
    allow: 'edit',
    errors: ['conflict', 'precondition_failed'],
    summary: 'Delete a credential',
    description: "A 409 while a tool or an agent's model uses it. Its users' grants go with it.",
  })
  delete(@Caller() ctx: Context, @Param() { credentialId }: CredentialPath): Promise<void> {
    return this.removal.removeCredential(ctx, credentialId);
  }
}
