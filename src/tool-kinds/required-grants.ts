import { Injectable } from '@nestjs/common';
import { type Credential, takesConsent } from '../catalog/credentials/credential.js';
import { ConsentsService } from '../users/consents.service.js';
import { GrantsService, type OpenGrant } from '../users/grants.service.js';
import { UsersService } from '../users/users.service.js';
import type { Behalf } from './outbound/sender.js';
import { RunFailure } from './run-failure.js';

/** Finds the grant that a call needs, or fails the call with a link at which its user can give one. */
@Injectable()
export class RequiredGrants {
  constructor(
    private readonly grants: GrantsService,
    private readonly consents: ConsentsService,
    private readonly users: UsersService,
  ) {}

  /**
   * Throws unless the call's user has a grant for a credential that is per user. There is no fallback to a
   * shared sign-in.
   */
  async require(call: Behalf, credential: Credential): Promise<OpenGrant> {
    const { user } = call.request.origin;
    if (!user)
      throw new RunFailure(
        'consent_required',
        `Credential "${credential.name}" is each user's own, and this call has no userId`,
      );
    return (
      (await this.grants.open(call.ctx, user, credential)) ??
      this.askConsent(call, credential, 'has not signed in to')
    );
  }

  /** For a call that has waited since its start. Throws if its user or their grant has gone meanwhile. */
  async requireStill(
    call: Behalf,
    { credential, grant }: { credential?: Credential; grant?: OpenGrant },
  ): Promise<void> {
    const { user } = call.request.origin;
    if (!user) return;
    if (await this.users.isErased(call.ctx, user))
      throw new RunFailure('tool_unavailable', 'The user has been erased meanwhile, so the call was stopped');
    // The request is signed already, and the grant that took the place of its own may be another account's.
    if (credential && grant && (await this.require(call, credential)).stamp !== grant.stamp)
      throw new RunFailure(
        'tool_unavailable',
        "The user's grant was replaced meanwhile, so the call was stopped",
      );
  }

  async askConsent({ ctx, request }: Behalf, credential: Credential, problem: string): Promise<never> {
    const link = takesConsent(credential.signIn)
      ? await this.consents.createLink(ctx, credential, request.origin.user)
      : undefined;
    throw new RunFailure('consent_required', `The user ${problem} "${credential.name}"`, {
      connectUrl: link?.connectUrl,
    });
  }
}
