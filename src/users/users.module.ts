import { Module } from '@nestjs/common';
import { RunStoreModule } from '../run-store/run-store.module.js';
import { ConsentVisits } from './consent-visits.js';
import { ConsentsService } from './consents.service.js';
import { ErasureService } from './erasure.service.js';
import { GrantsService } from './grants.service.js';
import { OAuthProvider } from './oauth-provider.js';
import { UserRuns } from './user-runs.js';
import { UsersService } from './users.service.js';

const PROVIDERS = [
  UsersService,
  GrantsService,
  OAuthProvider,
  ConsentsService,
  ConsentVisits,
  UserRuns,
  ErasureService,
];

/** The people whom agents serve: their grants, their consent, and their erasure. */
@Module({ imports: [RunStoreModule], providers: PROVIDERS, exports: [RunStoreModule, ...PROVIDERS] })
export class UsersModule {}
