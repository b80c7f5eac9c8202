import { type DynamicModule, Global, Module } from '@nestjs/common';
import { Settings } from './config/settings.js';
import { Database } from './database/database.js';
import { Cipher } from './secrets/cipher.js';

/** What exists before the application does, since start-up may stop at any of them. It is shut down last. */
@Global()
@Module({})
export class FoundationModule {
  static of(settings: Settings, db: Database, cipher: Cipher): DynamicModule {
    const providers = [
      { provide: Settings, useValue: settings },
      { provide: Database, useValue: db },
      { provide: Cipher, useValue: cipher },
    ];
    return { module: FoundationModule, providers, exports: providers };
  }
}
