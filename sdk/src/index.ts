import type { Format } from './formats.js';
import { Resources } from './generated/resources.js';
import type { components } from './generated/schema.js';
import { Session } from './session.js';
import { type ToolyardOptions, Transport } from './transport.js';

export { ToolyardError } from './error.js';
export type { Format, Formats, ParametersSchema } from './formats.js';
export type { components, operations, paths } from './generated/schema.js';
export { ExactDecimal, parseJson, stringifyJson } from './json.js';
export type { List, Page } from './list.js';
export { Session } from './session.js';
export type { RequestOptions, ToolyardOptions } from './transport.js';

/** The API's shapes by name, as in `Schemas['Tool']`. */
export type Schemas = components['schemas'];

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

  /** A session that was started earlier. */
  session<F extends Format = 'openai'>(id: string, format?: F): Session<F> {
    return new Session(this.sessions, id, format ?? ('openai' as F));
  }
}
