import { Injectable } from '@nestjs/common';
import { callNameOf } from '../catalog/tools/attachment.js';
import { DEFAULT_SETTINGS } from '../catalog/tools/tool.js';
import { isCalledByModel } from '../catalog/tools/trigger.js';
import { isJsonObject } from '../common/json.js';
import { cutText } from '../common/text.js';
import { readArguments } from '../templates/compile-arguments.js';
import { showUndeclared } from '../runs/call-values.js';
import type { Origin, Run } from '../runs/job.js';
import { newOutputQuota } from '../runs/output-quota.js';
import { RunFailure } from '../tool-kinds/run-failure.js';
import { Runner } from '../runs/runner.js';
import { BuiltInRunner } from './built-in-runner.js';
import type { Conversation } from '../conversations/conversation.js';
import type { Answer, ModelCall } from './formats/format.js';
import { Invoker } from './invoker.js';
import type { Offer } from '../conversations/menu.js';
import { toModelText } from './model-text.js';
import { isNavigator, Navigation } from '../tool-kinds/built-in/navigation.js';
import { SessionStore } from '../conversations/session-store.js';

export interface CallsOutcome {
  answers: Answer[];
  /** One for each call, in order, then those that the calls set off. */
  runs: Run[];
  toolsChanged: boolean;
}

const NAMES_IN_A_HINT = 30;

/** Answers a model's tool calls. Every call gets a result and a row in the log, however wrong it is. */
@Injectable()
export class ModelCalls {
  constructor(
    private readonly invoker: Invoker,
    private readonly builtIns: BuiltInRunner,
    private readonly navigation: Navigation,
    private readonly runner: Runner,
    private readonly store: SessionStore,
  ) {}

  async answer(conversation: Conversation, calls: ModelCall[]): Promise<CallsOutcome> {
    // Applied as each call ends, so that a batch does not hold all its large outputs until the last.
    const quota = newOutputQuota();
    const answers = await Promise.all(
      calls.map(async (call) => {
        const answer = await this.answerOne(conversation, call);
        return { ...answer, run: quota(answer.run) };
      }),
    );
    const runs = answers.map(({ run }) => run);
    const navigated = runs.some(
      ({ toolId, toolName, error }) => toolId === null && !error && isNavigator(toolName),
    );
    const toolsChanged = navigated && (await this.hasChanged(conversation));
    return { answers, runs: [...runs, ...conversation.triggeredRuns.splice(0)], toolsChanged };
  }

  private async answerOne(conversation: Conversation, call: ModelCall): Promise<Answer> {
    const { menu, position, session, agent } = conversation;
    const inner = menu.find('call_tool') && unwrap(call);
    const { name, arguments: given } = inner ?? call;
    // With no session to remember a search, `call_tool` reaches whatever one could find.
    const offer = menu.find(name, position) ?? (inner && !session ? menu.find(name) : undefined);
    const known = offer ?? findConnected(conversation, name);
    const origin: Origin = {
      trigger: 'AGENT',
      agent,
      sessionId: session?.id,
      connectionId: known?.connection?.id,
      toolCallId: call.id,
      cancelKey: call.cancelKey,
    };

    const refusal = offer ? undefined : explainAbsence(conversation, name, known);
    const run = await (known
      ? this.run(conversation, known, { parameters: known.parameters, arguments: given, origin, refusal })
      : this.logUnknown(conversation, { name, arguments: given }, origin, refusal as RunFailure));
    const { maxResultChars } = typeof known?.target === 'object' ? known.target : DEFAULT_SETTINGS;
    return { call, run, text: toModelText(run, maxResultChars), isUnknownTool: !known && !inner };
  }

  private run(
    conversation: Conversation,
    { target }: Offer,
    call: Parameters<Invoker['run']>[2],
  ): Promise<Run> {
    if (target === 'call_tool') {
      return this.builtIns.run(conversation, target, call, () => {
        throw new RunFailure('invalid_arguments', '"name" must be the name of another tool');
      });
    }
    if (!isNavigator(target)) return this.invoker.run(conversation, target, call);
    return this.builtIns.run(conversation, target, call, (values) =>
      this.navigation.perform(conversation, target, values),
    );
  }

  private logUnknown(
    { ctx }: Conversation,
    call: ModelCall,
    origin: Origin,
    refusal: RunFailure,
  ): Promise<Run> {
    return this.runner.run(ctx, {
      subject: { name: call.name, timeoutMs: DEFAULT_SETTINGS.timeoutMs },
      origin,
      prepare: (trace) => {
        trace.input = showUndeclared(call.arguments);
        throw refusal;
      },
    });
  }

  private async hasChanged(before: Conversation): Promise<boolean> {
    if (!before.session) return false;
    const after = before.with(await this.store.get(before.ctx, before.session.id));
    const summarize = ({ menu, position, instructions }: Conversation): string =>
      JSON.stringify([
        position.state,
        instructions,
        menu.list(position).map(({ target }) => callNameOf(target)),
      ]);
    return summarize(before) !== summarize(after);
  }
}

/** The call inside a well-formed `call_tool`, which is then run and logged as that tool's own. */
function unwrap(call: ModelCall): ModelCall | undefined {
  const given = call.name === 'call_tool' ? readArguments(call.arguments) : undefined;
  if (!isJsonObject(given)) return undefined;
  const { name, arguments: inner, ...others } = given;
  const isWellFormed = typeof name === 'string' && name !== 'call_tool' && Object.keys(others).length === 0;
  return isWellFormed ? { name, arguments: inner } : undefined;
}

function findConnected({ wiring, menu }: Conversation, name: string): Offer | undefined {
  const named = wiring.attachments.filter(({ target }) => callNameOf(target) === name);
  return menu.find(name) ?? named.find(({ trigger }) => isCalledByModel(trigger)) ?? named[0];
}

function explainAbsence({ menu, position, session }: Conversation, name: string, known?: Offer): RunFailure {
  const names = menu.list(position).map(({ target }) => callNameOf(target));
  const more = names.length > NAMES_IN_A_HINT ? ', and more' : '';
  const choices = `Available now: ${names.slice(0, NAMES_IN_A_HINT).join(', ') || 'none'}${more}`;
  let reason = `${name} is not available in the current state, "${position.state}". ${choices}`;
  if (!known) reason = `There is no tool named "${cutText(name, 100)}". ${choices}`;
  else if (typeof known.target === 'object' && known.target.status !== 'ACTIVE')
    reason = `${name} is switched off. ${choices}`;
  else if (menu.find(name) && !session) reason = `Call ${name} through call_tool`;
  else if (menu.find(name)) {
    const step = known.skill
      ? `Open the skill "${known.skill.name}" with open_skill`
      : 'Find it with search_tools';
    reason = `${name} is not available yet. ${step} first`;
  }
  return new RunFailure('tool_unavailable', reason);
}
