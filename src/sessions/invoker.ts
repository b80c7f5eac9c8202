import { Injectable } from '@nestjs/common';
import type { Target } from '../catalog/tools/attachment.js';
import type { Run } from '../runs/job.js';
import { type AttachedCall, AttachedTools } from './attached-tools.js';
import { BuiltInRunner } from './built-in-runner.js';
import type { Conversation } from '../conversations/conversation.js';
import { currentTime } from '../tool-kinds/built-in/current-time.js';
import { ImageReader } from '../tool-kinds/built-in/image-reader.js';

/** Runs what the model and an event can both set off: a tool, or a built-in that leaves the session as it is. */
@Injectable()
export class Invoker {
  constructor(
    private readonly tools: AttachedTools,
    private readonly builtIns: BuiltInRunner,
    private readonly images: ImageReader,
  ) {}

  run(conversation: Conversation, target: Target, call: AttachedCall): Promise<Run> {
    if (typeof target !== 'string') return this.tools.run(conversation, target, call);
    return this.builtIns.run(conversation, target, call, (values, signal, trace, allowance) => {
      const text = (name: string): string | undefined => values.get(name) as string | undefined;
      return target === 'describe_image'
        ? this.images.describe(conversation, text('url') ?? '', text('question'), signal, trace, allowance)
        : currentTime(text('timeZone') || 'UTC');
    });
  }
}
