import { compile, registerFunction, TreeInterpreter, TYPE_ANY } from '@jmespath-community/jmespath';
import { codeOf } from '../../common/errors.js';
import { type Json, toText } from '../../common/json.js';
import { StandIns } from '../../common/stand-ins.js';
import { withinMs } from '../../common/time-limit.js';
import { compileFor } from './jmespath.js';

// Those of the filter that is running. The library's functions are global and take no context.
let standIns = new StandIns([]);
registerFunction('to_string', ([value]) => toText(standIns.restore(value as Json)), [{ types: [TYPE_ANY] }], {
  override: true,
});

export class FilterTimeoutError extends Error {}

/** Throws where the expression is not JMESPath. */
export function checkFilter(expression: string): void {
  compile(expression);
}

/** Throws where the expression does not fit the value, or takes too long. */
export function applyFilter(source: string, value: Json, maxMs: number): Json {
  const { expression, input, standIns: lent } = compileFor(source, value);
  standIns = lent;
  try {
    return withinMs(maxMs, () => standIns.restore(TreeInterpreter.search(expression, input) ?? null));
  } catch (error) {
    throw codeOf(error) === 'ERR_SCRIPT_EXECUTION_TIMEOUT' ? new FilterTimeoutError() : error;
  }
}
