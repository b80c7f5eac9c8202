import type { Format } from './formats.js';
import { Resources } from './generated/resources.js';
import type { components } from './generated/schema.js';
import { Session } from './session.js';
import { type RequestOptions, type ToolyardOptions, Transport } from './transport.js';

export { ToolyardError } from './error.js';
export type { Format, Formats, ParametersSchema } from './formats.js';
export type { components, operations, paths } from './generated/schema.js';
export { ExactDecimal, parseJson, stringifyJson } from './json.js';
export type { List, Page } from './list.js';
export { Session } from './session.js';
export type { RequestOptions, ToolyardOptions } from './transport.js';

/** The API's shapes by name, as in `Schemas['Tool']`. */
export type Schemas = components['schemas'];

const WAIT_SECONDS = 30;

export class Toolyard extends Resources {
  constructor(options: ToolyardOptions) {
    super(new Transport(options));
  }

  /** Starts a session whose tools and messages are in one provider's shapes. */
  async startSession<F extends Format = 'openai'>({
    format,
    ...input
  }: Schemas['CreateSession'] & { format?: F }): Promise<Session<F>> {
    const { id, runs } = await this.sessions.create(input);
    return new Session(this.sessions, id, format ?? ('openai' as F), runs);
  }

  /** Resolves with the run once it has ended, however long it is queued or waits for approval. Abort `signal` to give up. */
  async waitForRun(runId: string, options?: Pick<RequestOptions, 'signal'>): Promise<Schemas['LogDetail']> {
    for (;;) {
      const run = await this.logs.get(runId, { wait: WAIT_SECONDS, ...options });
      if (run.status === 'SUCCESS' || run.status === 'ERROR' || run.status === 'CANCELLED') return run;
    }
  }

  /** A session that was started earlier. */
  session<F extends Format = 'openai'>(id: string, format?: F): Session<F> {
    return new Session(this.sessions, id, format ?? ('openai' as F));
  }
}
