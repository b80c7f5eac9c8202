import { Module } from '@nestjs/common';
import { SessionsModule } from '../sessions/sessions.module.js';
import { Courier } from './courier.js';
import { Outbox } from './outbox.js';
import { WebhooksService } from './webhooks.service.js';

const PROVIDERS = [WebhooksService, Outbox, Courier];

/** Tells other systems of runs. */
@Module({ imports: [SessionsModule], providers: PROVIDERS, exports: [SessionsModule, ...PROVIDERS] })
export class WebhooksModule {}
