import { ONE_RUN, type Recipe } from '../../runs/replies/recipe.js';
import type { Run } from '../../runs/run.js';
import type { Answer, ModelCall } from '../../sessions/formats/format.js';
import { type FormatName, FORMATS } from '../../sessions/formats/formats.js';
import type { CallsOutcome } from '../../sessions/model-calls.js';
import { toModelText } from '../../sessions/model-text.js';
import { RunDto, TestResultDto, toRunDto, toRunDtos, toTestResultDto } from './runs.dto.js';
import { ToolResultsDto } from './sessions.dto.js';

/** What a batch of tool calls needs beside its runs. A text is there only if its run no longer gives it. */
interface BatchFacts {
  format: FormatName;
  calls: (Pick<ModelCall, 'id' | 'name'> & { maxResultChars: number; text?: string })[];
  toolsChanged: boolean;
  /** The caller gets only what a model would read. */
  hidesRuns?: boolean;
}

// A replay is put together by the same function as the first reply. Names and facts are stored for 24 hours.
const SHAPES = {
  [ONE_RUN]: (_: null, [run]: Run[]): RunDto => toRunDto(run as Run),
  test: ({ ignored }: { ignored?: string[] }, [run]: Run[]): TestResultDto => ({
    ...toTestResultDto(run as Run),
    ignored,
  }),
  withRuns: (facts: object, runs: Run[]): object => ({ ...facts, runs: toRunDtos(runs) }),
  batch: ({ format, calls, toolsChanged, hidesRuns }: BatchFacts, runs: Run[]): ToolResultsDto => {
    const answers = calls.map(({ maxResultChars, text, ...call }, index): Answer => {
      const run = runs[index] as Run;
      return {
        call: { ...call, arguments: undefined },
        run,
        maxResultChars,
        text: text ?? toModelText(run, maxResultChars),
      };
    });
    return {
      messages: FORMATS[format].toMessages(answers),
      runs: hidesRuns ? [] : toRunDtos(runs),
      toolsChanged,
    };
  },
};

type Shape = keyof typeof SHAPES;

/** A reply that is made from runs. A controller returns it in parts, so that an idempotency key need not store the runs twice. */
export class RunsReply<Dto> implements Recipe {
  private constructor(
    readonly shape: Shape,
    readonly facts: unknown,
    readonly runs: Run[],
  ) {}

  static ofRun(run: Run): RunsReply<RunDto> {
    return new RunsReply(ONE_RUN, null, [run]);
  }

  static ofTest(run: Run, ignored?: string[]): RunsReply<TestResultDto> {
    return new RunsReply('test', { ignored }, [run]);
  }

  static ofBatch(
    format: FormatName,
    { answers, runs, toolsChanged }: CallsOutcome,
    hidesRuns: boolean,
  ): RunsReply<ToolResultsDto> {
    const calls = answers.map(({ call: { id, name }, run, text, maxResultChars }) => ({
      id,
      name,
      maxResultChars,
      // The quota on a reply's size leaves an output out of the run, but not out of the model's text.
      text: run.truncated && run.output === null ? text : undefined,
    }));
    return new RunsReply('batch', { format, calls, toolsChanged, hidesRuns } satisfies BatchFacts, runs);
  }

  static with<Facts extends object>(facts: Facts, runs: Run[]): RunsReply<Facts & { runs: RunDto[] }> {
    return new RunsReply('withRuns', facts, runs);
  }

  static from({ shape, facts, runs }: Recipe): RunsReply<object> {
    return new RunsReply(shape as Shape, facts, runs);
  }

  /** Whether the caller left a request that had no side effects, so that a retry should make its runs again. */
  get isVoid(): boolean {
    const isHarmless = ({ isRead, error }: Run): boolean => isRead || error?.delivery === 'NOT_SENT';
    return (
      this.shape !== 'withRuns' &&
      this.runs.some((run) => run.void === 'HUNG_UP') &&
      this.runs.every(isHarmless)
    );
  }

  /** Whether it is one run that has yet to be made. */
  get isAccepted(): boolean {
    return this.shape === ONE_RUN && this.runs[0]?.status === 'QUEUED';
  }

  toDto(): Dto {
    return SHAPES[this.shape](this.facts as never, this.runs) as Dto;
  }
}
