import { Injectable } from '@nestjs/common';
import type { ModelMessage } from 'ai';
import type { Json } from '../../common/json.js';
import type { Context } from '../../platform/auth/context.js';
import type { ModelChoice } from '../../platform/models/model-choice.js';
import type { Run } from '../engine/job.js';
import { AgentModel } from '../sessions/agent-model.js';
import type { Answer } from '../sessions/formats/format.js';
import type { FormatName } from '../sessions/formats/formats.js';
import { ModelCalls } from '../sessions/model-calls.js';
import { SessionStore } from '../sessions/session-store.js';
import type { Message } from '../sessions/session.js';
import { SessionsService } from '../sessions/sessions.service.js';

export const FINISH_REASONS = ['REPLIED', 'MAX_ITERATIONS'] as const;

export interface Turn {
  reply: string;
  runs: Run[];
  finishReason: (typeof FINISH_REASONS)[number];
}

const FORMAT_OF: Record<ModelChoice['provider'], FormatName> = {
  OPENAI: 'openai',
  OPENAI_COMPATIBLE: 'openai',
  ANTHROPIC: 'anthropic',
  GEMINI: 'gemini',
};

/** Plays the host: runs the agent's own model, and its tool calls, for one turn. */
@Injectable()
export class ChatService {
  constructor(
    private readonly sessions: SessionsService,
    private readonly store: SessionStore,
    private readonly calls: ModelCalls,
    private readonly model: AgentModel,
  ) {}

  async chat(ctx: Context, id: string, text: string): Promise<Turn> {
    this.model.require(await this.sessions.resume(ctx, id));
    const { runs } = await this.sessions.report(ctx, id, { type: 'USER_MESSAGE', text });
    const turn: Turn = { reply: '', runs, finishReason: 'MAX_ITERATIONS' };
    const steps: ModelMessage[] = [];
    try {
      await this.converse(ctx, id, turn, steps);
      return turn;
    } finally {
      // Kept after a failure too, so that the model knows next time what it has already done.
      const message = {
        role: 'assistant',
        text: turn.reply,
        proactive: false,
        steps: steps as Json[],
      } as const;
      if (steps.length > 0) await this.store.addMessage(ctx, id, message);
    }
  }

  private async converse(ctx: Context, id: string, turn: Turn, steps: ModelMessage[]): Promise<void> {
    const history = (await this.store.readMessages(id)).flatMap(toModelMessages);
    for (let iteration = 0; ; iteration++) {
      const conversation = await this.sessions.resume(ctx, id);
      if (iteration >= conversation.agent.maxIterations) return;
      const tools = conversation.toolsFor(FORMAT_OF[this.model.require(conversation).provider]);
      const prompt = { system: conversation.instructions, messages: [...history, ...steps], tools };
      const step = await this.model.generate(conversation, prompt);
      turn.reply = step.text;
      if (step.calls.length === 0) {
        turn.finishReason = 'REPLIED';
        return void steps.push(...step.messages);
      }
      const { answers, runs } = await this.calls.answer(conversation.detached(), step.calls);
      turn.runs.push(...runs);
      steps.push(...step.messages, toResults(answers));
    }
  }
}

function toModelMessages({ role, text, steps }: Message): ModelMessage[] {
  return (steps as ModelMessage[] | undefined) ?? (text ? [{ role, content: text }] : []);
}

function toResults(answers: Answer[]): ModelMessage {
  const content = answers.map(({ call, run, text }) => ({
    type: 'tool-result' as const,
    toolCallId: call.id ?? '',
    toolName: call.name,
    output: { type: run.error ? ('error-text' as const) : ('text' as const), value: text },
  }));
  return { role: 'tool', content };
}
