import { Readable } from 'node:stream';
import { Injectable } from '@nestjs/common';
import { Conversations } from '../conversations/conversations.service.js';
import { SessionStore } from '../conversations/session-store.js';
import { type Context, may } from '../platform/auth/context.js';
import { DomainError, NotFoundError } from '../platform/errors/errors.js';
import type { FileLabel } from '../run-store/files/file-label.js';
import { FileStore, type StoredFile } from '../run-store/files/file-store.js';
import { reachOf } from '../runs/run-reach.js';
import type { FileInfo } from '../templates/body-files.js';

/** A file that is still arriving. */
export interface Upload extends Partial<FileLabel> {
  bytes: Readable;
  /** The session that its form names, which may stand after the bytes. */
  sessionId: Promise<string | undefined>;
}

/** Takes files from hosts, and gives them back to those who may have them. */
@Injectable()
export class HostFiles {
  constructor(
    private readonly store: FileStore,
    private readonly conversations: Conversations,
    private readonly sessions: SessionStore,
  ) {}

  async add(
    ctx: Context,
    { bytes, sessionId: inForm, ...label }: Upload,
    inQuery?: string,
  ): Promise<StoredFile> {
    try {
      return await this.store.add(ctx, bytes, async () => {
        const sessionId = (await inForm) ?? inQuery;
        if (sessionId !== undefined) await this.conversations.resume(ctx, sessionId);
        else if (!may(ctx, 'edit'))
          throw new DomainError('forbidden', 'A RUNNER key uploads only for a session. Give sessionId');
        return { ...label, sessionId };
      });
    } finally {
      bytes.destroy();
    }
  }

  async open(ctx: Context, id: string): Promise<FileInfo & { bytes: AsyncIterable<Buffer> }> {
    const file = await this.store.find(ctx, id);
    if (!file) throw new NotFoundError('file', id);
    if (
      may(ctx, 'edit') ||
      (await this.isHosted(ctx, file)) ||
      (await this.store.isUsedBy(ctx, id, reachOf(ctx)))
    )
      return { ...file, bytes: this.store.read(file) };
    const own = ctx.key.role === 'RUNNER' ? "of its agent's sessions, and " : '';
    throw new DomainError(
      'forbidden',
      `This key reaches only the files ${own}of the runs that it may decide`,
    );
  }

  private async isHosted(ctx: Context, { sessionId, apiKeyId }: StoredFile): Promise<boolean> {
    if (!may(ctx, 'sessions')) return false;
    if (sessionId === null) return apiKeyId === ctx.key.id;
    return this.sessions.get(ctx, sessionId).then(
      () => true,
      (error: unknown) => (error instanceof NotFoundError ? false : Promise.reject(error as Error)),
    );
  }
}
