import { createContext, Script } from 'node:vm';

const context = createContext({ work: undefined });
const call = new Script('work()');

/** Runs synchronous work whose cost a tenant controls, and throws once it has held the event loop too long. */
export function withinMs<T>(timeout: number, work: () => T): T {
  context.work = work;
  try {
    return call.runInContext(context, { timeout }) as T;
  } finally {
    context.work = undefined;
  }
}
