import { Injectable } from '@nestjs/common';
import { AgentModel } from '../../conversations/agent-model.js';
import type { Conversation } from '../../conversations/conversation.js';
import { mediaTypeOf } from '../../platform/egress/decode-reply.js';
import { Egress } from '../../platform/egress/egress.js';
import type { Delivery, Reply } from '../../platform/egress/exchange.js';
import { isBlank } from '../../platform/models/is-blank.js';
import { ModelError, type Step } from '../../platform/models/model-client.js';
import type { Limits, Outcome } from '../executor.js';
import { RunFailure, toEgressFailure } from '../run-failure.js';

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
    question: string,
    { signal, allowance }: Limits,
  ): Promise<Outcome> {
    this.model.require(conversation);
    if (!/^https?:\/\//i.test(url))
      throw new RunFailure('invalid_arguments', '"url" must be an http or https URL');
    const progress: { delivery: Delivery } = { delivery: 'NOT_SENT' };
    try {
      const reply = await this.egress
        .get(conversation.ctx.account.allowList, url, { signal, allowance, progress })
        .catch((error: unknown) => Promise.reject(toEgressFailure(error)));
      const { ending, text } = await this.ask(conversation, reply, question, signal.native);
      const error =
        ending === 'COMPLETE' && text ? undefined : new RunFailure('http_error', NO_DESCRIPTION[ending]);
      return { ...progress, error, result: { value: text || null } };
    } catch (error) {
      return { ...progress, error };
    }
  }

  private ask(
    conversation: Conversation,
    reply: Reply,
    question: string,
    signal: AbortSignal,
  ): Promise<Step> {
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
      { type: 'text' as const, text: isBlank(question) ? 'Describe this image.' : question },
      { type: 'image' as const, image: reply.body, mediaType },
    ];
    return this.model
      .generate(conversation, { messages: [{ role: 'user', content }] }, signal)
      .catch((error: unknown) => {
        throw error instanceof ModelError ? new RunFailure(error.reason, error.message) : error;
      });
  }
}
