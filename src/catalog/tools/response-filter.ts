import { compile, registerFunction, TreeInterpreter, TYPE_ANY } from '@jmespath-community/jmespath';
import { codeOf } from '../../common/errors.js';
import { type Json, parseJson, stringifyJson, toText } from '../../common/json.js';
import { StandIns } from '../../common/stand-ins.js';
import { withinMs } from '../../common/time-limit.js';

const STRING_OR_LITERAL = /'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|`((?:[^`\\]|\\.)*)`/g;

type Interpreted = Parameters<typeof TreeInterpreter.search>[1];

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
export function applyFilter(expression: string, value: Json, maxMs: number): Json {
  const literalOf = (text: string): Json => parseJson(text.replaceAll('\\`', '`'));
  const literals = [...expression.matchAll(STRING_OR_LITERAL)].flatMap(([, text]) =>
    text ? [literalOf(text)] : [],
  );
  standIns = new StandIns([value, literals]);
  const lent = expression.replace(STRING_OR_LITERAL, (token, text?: string) =>
    text ? `\`${stringifyJson(standIns.lend(literalOf(text))).replaceAll('`', '\\`')}\`` : token,
  );
  const input = standIns.lend(value) as Interpreted;
  try {
    return withinMs(maxMs, () => standIns.restore(TreeInterpreter.search(compile(lent), input) ?? null));
  } catch (error) {
    throw codeOf(error) === 'ERR_SCRIPT_EXECUTION_TIMEOUT' ? new FilterTimeoutError() : error;
  }
}
