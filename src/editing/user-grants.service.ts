import { Injectable } from '@nestjs/common';
import { AgentsService } from '../catalog/agents/agents.service.js';
import { credentialsOf } from '../catalog/connections/wiring.js';
import { WiringsService } from '../catalog/connections/wirings.service.js';
import type { Credential } from '../catalog/credentials/credential.js';
import { CredentialsService } from '../catalog/credentials/credentials.service.js';
import { type Context, may } from '../platform/auth/context.js';
import { mapPage, type Page, type PageRequest } from '../platform/database/paging.js';
import { DomainError, NotFoundError } from '../platform/errors/errors.js';
import type { User } from '../run-store/run-owner.js';
import { buildGrant, type GrantInput, requirePerUser } from '../users/build-grant.js';
import { type ConnectLink, ConsentsService, requireConsentPage } from '../users/consents.service.js';
import { GrantsService, type GrantSummary } from '../users/grants.service.js';
import { type SeenUser, UsersService } from '../users/users.service.js';

export interface UserWithGrants extends SeenUser {
  grants: GrantSummary[];
}

/** What a host asks about its users' sign-ins. A `RUNNER` key reaches only the credentials that its agent's tools use. */
@Injectable()
export class UserGrants {
  constructor(
    private readonly users: UsersService,
    private readonly grants: GrantsService,
    private readonly consents: ConsentsService,
    private readonly credentials: CredentialsService,
    private readonly agents: AgentsService,
    private readonly wirings: WiringsService,
  ) {}

  async list(ctx: Context, request: PageRequest & { prefix?: string }): Promise<Page<UserWithGrants>> {
    const page = await this.users.list(ctx, request);
    const grants = await this.grants.listOf(ctx, page.results);
    return mapPage(page, (user) => ({ ...user, grants: grants.get(user.ref) ?? [] }));
  }

  async get(ctx: Context, userId: string): Promise<UserWithGrants> {
    const [user, mayUse] = [await this.users.get(ctx, userId), await this.reachOf(ctx)];
    const grants = (await this.grants.listOf(ctx, [user])).get(user.ref) ?? [];
    return { ...user, grants: grants.filter(({ credentialId }) => mayUse(credentialId)) };
  }

  async put(ctx: Context, userId: string, credentialId: number, input: GrantInput): Promise<GrantSummary> {
    const credential = await this.getCredential(ctx, credentialId);
    const grant = buildGrant(credential, input);
    const user = await this.users.meetSubject(ctx, userId);
    await this.grants.put(ctx, user.ref, credential, grant);
    return this.getGrant(ctx, user, credentialId);
  }

  async remove(ctx: Context, userId: string, credentialId: number): Promise<void> {
    const credential = await this.getCredential(ctx, credentialId);
    const { ref } = await this.users.get(ctx, userId);
    if (!(await this.grants.remove(ctx, ref, credential)))
      throw new NotFoundError('grant for credential', credentialId);
  }

  async connect(ctx: Context, userId: string, credentialId: number): Promise<ConnectLink> {
    const credential = requireConsentPage(requirePerUser(await this.getCredential(ctx, credentialId)));
    return this.consents.createLink(ctx, credential, await this.users.meetSubject(ctx, userId));
  }

  async confirm(ctx: Context, userId: string, code: string): Promise<GrantSummary> {
    const user = await this.users.find(ctx, userId);
    ctx.subject = { userRef: user?.ref };
    const credentialId = await this.consents.confirm(ctx, user, code, await this.reachOf(ctx));
    return this.getGrant(ctx, user as User, credentialId);
  }

  private async getGrant(ctx: Context, user: User, id: number): Promise<GrantSummary> {
    const grant = (await this.grants.listOf(ctx, [user]))
      .get(user.ref)
      ?.find(({ credentialId }) => credentialId === id);
    if (grant) return grant;
    throw new DomainError(
      'conflict',
      'The credential changed, or the user was erased, while the grant was stored. It does not count',
    );
  }

  /** Not from the cache, since a grant holds only for where its credential goes at this moment. */
  private async getCredential(ctx: Context, id: number): Promise<Credential> {
    const [credential] = await this.credentials.findByIds(ctx, [id]);
    if (!credential) throw new NotFoundError('credential', id);
    if ((await this.reachOf(ctx))(id)) return credential;
    throw new DomainError(
      'forbidden',
      "A RUNNER key reaches only the credentials that its agent's tools use",
    );
  }

  private async reachOf(ctx: Context): Promise<(credentialId: number) => boolean> {
    if (may(ctx, 'edit')) return () => true;
    const agentIds = ctx.key.agentId
      ? [ctx.key.agentId]
      : (await this.agents.findAll(ctx)).map(({ id }) => id);
    const used = new Set<number>();
    for (const agentId of agentIds)
      for (const { id } of credentialsOf(await this.wirings.get(ctx, agentId))) used.add(id);
    return (id) => used.has(id);
  }
}
