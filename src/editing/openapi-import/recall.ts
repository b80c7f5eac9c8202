import { isSameJson } from '../../common/json.js';
import type { Binding } from './context.js';

/** The options that shape a tool's request, and that hold for its next import. */
export interface Shaping {
  baseUrl?: string;
  bind?: Record<string, Binding>;
}

/** What earlier imports of a source were given. */
export interface Recalled {
  byOperation: Record<string, Shaping>;
  /** For an operation that has no tool yet. */
  forNew: Shaping;
}

/** Is asked once the document's title is known, since that names the source unless the caller does. */
export type Recall = (title: string) => Promise<Recalled>;

export const recallNothing: Recall = () => Promise.resolve({ byOperation: {}, forNew: {} });

/** Forgetting `bind` the second time must not hand a parameter to the model, nor `baseUrl` move the tools. */
export function withEarlier(given: Shaping, earlier: Shaping): Shaping {
  const { baseUrl = earlier.baseUrl, bind = earlier.bind } = given;
  return { ...(baseUrl !== undefined && { baseUrl }), ...(bind && { bind }) };
}

/**
 * The options to compare with, to see what the given ones do to a tool. A binding that is given again is left out,
 * so that it also applies where a person has undone it.
 */
export function withoutRepeated(earlier: Shaping, { bind = {} }: Shaping): Shaping {
  const isRepeated = (name: string, binding: Binding): boolean =>
    Object.hasOwn(bind, name) && isSameJson(binding, bind[name]);
  const others = Object.entries(earlier.bind ?? {}).filter(([name, binding]) => !isRepeated(name, binding));
  return { ...earlier, ...(earlier.bind && { bind: Object.fromEntries(others) }) };
}

export function withoutSecrets(options: Shaping, secretNames: ReadonlySet<string>): Shaping {
  const entries = Object.entries(options.bind ?? {}).map(([name, binding]): [string, Binding] => [
    name,
    'value' in binding && secretNames.has(name) ? { secret: true } : binding,
  ]);
  return { ...options, ...(options.bind && { bind: Object.fromEntries(entries) }) };
}
