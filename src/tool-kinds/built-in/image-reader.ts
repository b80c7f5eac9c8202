import { Injectable } from '@nestjs/common';
import { mediaTypeOf } from '../../platform/egress/decode-reply.js';
import { Egress } from '../../platform/egress/egress.js';
import type { ReplyAllowance } from '../../platform/egress/reply-budget.js';
import { isBlank } from '../../platform/models/is-blank.js';
import { ModelError, type Step } from '../../platform/models/model-client.js';
import { failRun } from '../http/http-executor.js';
import type { Trace } from '../../runs/job.js';
import { RunFailure } from '../run-failure.js';
import { AgentModel } from '../../conversations/agent-model.js';
import type { Conversation } from '../../conversations/conversation.js';

const NO_DESCRIPTION: Record<Step['ending'], string> = {
  // A complete reply with no words holds only tool calls, which are of no use here.
  COMPLETE: 'The model gave no description',
  EMPTY: 'The model gave no description',
  FILTERED: 'The model refused to describe the image, or its provider blocked the reply',
  CUT_OFF: "The model's description was cut off at its length limit",
};

/** `describe_image`. The image is fetched here, through the guard, and the provider gets its bytes. */
@Injectable()
export class ImageReader {
  constructor(
    private readonly egress: Egress,
    private readonly model: AgentModel,
  ) {}

  async describe(
    conversation: Conversation,
    url: string,
    question: string | undefined,
    signal: AbortSignal,
    trace: Trace,
    allowance: ReplyAllowance,
  ): Promise<string> {
    this.model.require(conversation);
    if (!/^https?:\/\//i.test(url))
      throw new RunFailure('invalid_arguments', '"url" must be an http or https URL');
    const reply = await this.egress
      .get(conversation.ctx.account.allowList, url, { signal, allowance, progress: trace })
      .catch(failRun(trace));

    const mediaType = mediaTypeOf(reply);
    if (reply.status >= 300)
      throw new RunFailure('http_error', `The image's address answered HTTP ${reply.status}`);
    if (reply.truncated) throw new RunFailure('resource_limit', 'The image is larger than 10 MiB');
    if (!mediaType.startsWith('image/')) {
      throw new RunFailure(
        'invalid_arguments',
        `"url" leads to ${mediaType || 'something'} that is not an image`,
      );
    }
    const content = [
      { type: 'text' as const, text: question && !isBlank(question) ? question : 'Describe this image.' },
      { type: 'image' as const, image: reply.body, mediaType },
    ];
    const { ending, text } = await this.model
      .generate(conversation, { messages: [{ role: 'user', content }] }, signal)
      .catch((error: unknown) => {
        throw error instanceof ModelError ? new RunFailure(error.reason, error.message) : error;
      });
    if (ending === 'COMPLETE' && text) return text;
    throw new RunFailure('http_error', NO_DESCRIPTION[ending], { result: { value: text || null } });
  }
}
