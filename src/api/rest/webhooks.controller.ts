import { Body, Controller, Delete, Get, Param, Post, Put, Query } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import type { Context } from '../../platform/auth/context.js';
import { mapPage } from '../../platform/database/paging.js';
import { Courier } from '../../webhooks/courier.js';
import { Outbox } from '../../webhooks/outbox.js';
import { MAX_WEBHOOKS, WebhooksService } from '../../webhooks/webhooks.service.js';
import { API_PREFIX, Caller, Operation } from '../http/operation.js';
import { PageQuery } from './common.dto.js';
import {
  CreateWebhookDto,
  DeliveryDto,
  DeliveryPageDto,
  DeliveryPath,
  DeliveryQuery,
  NewWebhookDto,
  toDeliveryDto,
  toWebhookDto,
  UpdateWebhookDto,
  WebhookDto,
  WebhookPageDto,
  WebhookPath,
} from './webhooks.dto.js';

@ApiTags('Webhooks')
@Controller(`${API_PREFIX}/webhooks`)
export class WebhooksController {
  constructor(
    private readonly webhooks: WebhooksService,
    private readonly outbox: Outbox,
    private readonly courier: Courier,
  ) {}

  @Get()
  @Operation('listWebhooks', {
    sdk: 'webhooks.list',
    allow: 'edit',
    returns: WebhookPageDto,
    summary: 'List webhooks',
    description: 'Oldest first, without their secrets.',
  })
  async list(@Caller() ctx: Context, @Query() page: PageQuery): Promise<WebhookPageDto> {
    return mapPage(await this.webhooks.list(ctx, page), toWebhookDto);
  }

  @Post()
  @Operation('createWebhook', {
    sdk: 'webhooks.create',
    allow: 'edit',
    returns: NewWebhookDto,
    creates: true,
    summary: 'Create a webhook',
    description: `Its secret is shown once. Each event is posted as \`{type, timestamp, data}\`, where \`data\` is the run as the log shows it. An account may have ${MAX_WEBHOOKS}.`,
  })
  async create(@Caller() ctx: Context, @Body() body: CreateWebhookDto): Promise<NewWebhookDto> {
    const webhook = await this.webhooks.save(ctx, undefined, body);
    return { ...toWebhookDto(webhook), secret: webhook.secret };
  }

  @Get(':webhookId')
  @Operation('getWebhook', {
    sdk: 'webhooks.get',
    allow: 'edit',
    returns: WebhookDto,
    summary: 'Read a webhook',
    description: 'Everything but its secret.',
  })
  async get(@Caller() ctx: Context, @Param() { webhookId }: WebhookPath): Promise<WebhookDto> {
    return toWebhookDto(await this.webhooks.get(ctx, webhookId));
  }

  @Put(':webhookId')
  @Operation('updateWebhook', {
    sdk: 'webhooks.update',
    allow: 'edit',
    returns: WebhookDto,
    summary: 'Update a webhook',
    description: 'Its secret stays. Pending deliveries go to its new URL.',
  })
  async update(
    @Caller() ctx: Context,
    @Param() { webhookId }: WebhookPath,
    @Body() body: UpdateWebhookDto,
  ): Promise<WebhookDto> {
    return toWebhookDto(await this.webhooks.save(ctx, webhookId, body));
  }

  @Delete(':webhookId')
  @Operation('deleteWebhook', {
    sdk: 'webhooks.delete',
    allow: 'edit',
    errors: ['precondition_failed'],
    summary: 'Delete a webhook',
    description: 'Its pending deliveries are dropped.',
  })
  delete(@Caller() ctx: Context, @Param() { webhookId }: WebhookPath): Promise<void> {
    return this.webhooks.remove(ctx, webhookId);
  }

  @Get(':webhookId/deliveries')
  @Operation('listDeliveries', {
    sdk: 'webhooks.deliveries',
    allow: 'edit',
    returns: DeliveryPageDto,
    summary: "List a webhook's deliveries",
    description: 'Newest first, each with its attempts. They are kept for as long as runs are.',
  })
  async deliveries(
    @Caller() ctx: Context,
    @Param() { webhookId }: WebhookPath,
    @Query() query: DeliveryQuery,
  ): Promise<DeliveryPageDto> {
    const { id } = await this.webhooks.get(ctx, webhookId);
    return mapPage(await this.outbox.list(id, query), toDeliveryDto);
  }

  @Post(':webhookId/deliveries/:deliveryId/resend')
  @Operation('resendDelivery', {
    sdk: 'webhooks.resend',
    allow: 'edit',
    returns: DeliveryDto,
    summary: 'Send a delivery again',
    description:
      'Makes one attempt now, under the same `webhook-id`, and answers with the delivery after it.',
  })
  async resend(
    @Caller() ctx: Context,
    @Param() { webhookId, deliveryId }: DeliveryPath,
  ): Promise<DeliveryDto> {
    return toDeliveryDto(await this.courier.resend(ctx, webhookId, deliveryId));
  }
}
