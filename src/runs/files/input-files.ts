import { Injectable } from '@nestjs/common';
import type { AnyDefinition } from '../../catalog/tools/callable.js';
import { messageOf } from '../../common/errors.js';
import { withAliases } from '../../conversations/declare-tool.js';
import { AllowList } from '../../platform/egress/allow-list.js';
import { mediaTypeOf } from '../../platform/egress/decode-reply.js';
import { EgressBlockedError } from '../../platform/egress/dial.js';
import { Egress } from '../../platform/egress/egress.js';
import { labelFile, nameOfDownload } from '../../run-store/files/file-label.js';
import { FileStore, holderOf, toFileInfo } from '../../run-store/files/file-store.js';
import type { RunRequest } from '../../run-store/run-request.js';
import { FILE_ID, type FileInfo } from '../../templates/body-files.js';
import type { Call, Limits } from '../../tool-kinds/executor.js';
import { RunFailure, toEgressFailure } from '../../tool-kinds/run-failure.js';

/** Finds the files that a call's arguments name, and fetches those given by URL. */
@Injectable()
export class InputFiles {
  constructor(
    private readonly store: FileStore,
    private readonly egress: Egress,
  ) {}

  /** Without `limits` it is a preview, which fetches nothing. Throws a `RunFailure` for a file that cannot be had. */
  async resolve(call: Call, limits?: Limits): Promise<Map<string, FileInfo>> {
    const files = new Map<string, FileInfo>();
    // A run that has waited sends what was fetched for its approver, and no URL is fetched twice.
    const fetched = new Map(Object.entries(call.request.fetched ?? {}));
    for (const { name, dataType } of call.request.tool.definition.arguments) {
      const given = call.arguments.get(name);
      if (dataType !== 'FILE' || typeof given !== 'string') continue;
      const id = fetched.get(given) ?? given;
      const file = await (FILE_ID.test(id)
        ? this.find(call, name, id)
        : this.fetch(call, name, given, limits));
      if (limits) fetched.set(given, file.id);
      files.set(name, file);
    }
    return files;
  }

  private async find(call: Call, name: string, id: string): Promise<FileInfo> {
    const { ctx, request } = call;
    const { sessionId, userRef } = holderOf(request.origin);
    const file = await this.store.find(ctx, id);
    const isOwn =
      file?.sessionId === sessionId &&
      file.userRef === userRef &&
      (sessionId !== null || userRef !== null || file.apiKeyId === ctx.key.id);
    if (file && isOwn) return toFileInfo(file);
    const scope = sessionId
      ? 'in the session that it was made for'
      : 'for the user, or else the key, that it was made for';
    throw refuse(
      call,
      name,
      `is not the handle of a file here. A file lasts for a day, and works only ${scope}`,
    );
  }

  private async fetch(call: Call, name: string, url: string, limits?: Limits): Promise<FileInfo> {
    const { ctx, request, masker } = call;
    if (!limits)
      return {
        id: 'file from the URL',
        size: 0,
        ...(await labelFile({ name: nameOfDownload({}, url) }, Buffer.alloc(0))),
      };
    const { signal, allowance } = limits;
    // A model chooses this address, so the account's list of private ones does not apply.
    const publicOnly = new AllowList([], ctx.account.allowList.proxy);
    const reply = await this.egress.get(publicOnly, url, { signal, allowance }).catch((error: unknown) => {
      throw error instanceof EgressBlockedError
        ? new RunFailure(
            'egress_blocked',
            `"${name}" leads to an address that is not public, and a file is fetched from no other. Give its handle instead`,
          )
        : new RunFailure(toEgressFailure(error).code, `"${name}" could not be fetched: ${messageOf(error)}`);
    });
    if (reply.status !== 200)
      throw refuse(call, name, `could not be fetched: its address answered HTTP ${reply.status}`);
    if (reply.truncated)
      throw new RunFailure('resource_limit', `"${name}" is larger than 10 MiB, which is a file's limit`);
    const file = await this.store.add(ctx, [reply.body], () => ({
      ...holderOf(request.origin),
      name: masker.text(nameOfDownload(reply.headers, url) ?? ''),
      contentType: mediaTypeOf(reply),
    }));
    allowance.release();
    return toFileInfo(file);
  }
}

export function takesFiles({ arguments: declared }: AnyDefinition): boolean {
  return declared.some(({ dataType }) => dataType === 'FILE');
}

/** The handle of each file that the call has fetched, by its URL. */
export function findFetched({ files, arguments: values }: Call): RunRequest['fetched'] {
  return files && Object.fromEntries([...files].map(([name, { id }]) => [values.get(name) as string, id]));
}

function refuse({ aliases }: Call, name: string, problem: string): RunFailure {
  const issue = { path: [name], message: `"${name}" ${problem}`, code: 'invalid_value' };
  return RunFailure.of('invalid_arguments', withAliases([issue], aliases));
}
