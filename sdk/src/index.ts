import { ToolyardError } from './error.js';
import type { Format } from './formats.js';
import { Resources } from './generated/resources.js';
import type { components } from './generated/schema.js';
import { Session } from './session.js';
import { isPassing, type RequestOptions, type ToolyardOptions, Transport, wait } from './transport.js';

export { ToolyardError } from './error.js';
export type { Format, Formats, ParametersSchema } from './formats.js';
export type { components, operations, paths } from './generated/schema.js';
export { ExactDecimal, parseJson, stringifyJson } from './json.js';
export type { List, Page } from './list.js';
export { Session } from './session.js';
export type { RequestOptions, ToolyardOptions } from './transport.js';

/** The API's shapes by name, as in `Schemas['Tool']`. */
export type Schemas = components['schemas'];

const ENDED: Schemas['LogDetail']['status'][] = ['SUCCESS', 'ERROR', 'CANCELLED'];
const WAIT_SECONDS = 30;
const PAUSE_MS = 1000;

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

  /** Resolves with the run once it has ended, however long that takes, and through a restart of the service. Abort `signal` to give up. */
  async waitForRun(
    runId: string,
    { signal }: Pick<RequestOptions, 'signal'> = {},
  ): Promise<Schemas['LogDetail']> {
    // A failure of the first read is thrown, since it more likely means a wrong address.
    let run = await this.logs.get(runId, { signal });
    while (!ENDED.includes(run.status)) {
      try {
        run = await this.logs.get(runId, { wait: WAIT_SECONDS, signal });
      } catch (error) {
        if (!(error instanceof ToolyardError && isPassing(error))) throw error;
        await wait(PAUSE_MS, signal);
      }
    }
    return run;
  }

  /** A session that was started earlier. */
  session<F extends Format = 'openai'>(id: string, format?: F): Session<F> {
    return new Session(this.sessions, id, format ?? ('openai' as F));
  }
}
