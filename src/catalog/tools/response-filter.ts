import { compile, registerFunction, TreeInterpreter, TYPE_ANY } from '@jmespath-community/jmespath';
import { type Json, parseJson, stringifyJson, toText } from '../../common/json.js';
import { StandIns } from '../../common/stand-ins.js';
import { withinMs } from '../../common/time-limit.js';

const MAX_FILTER_MS = 250;
const STRING_OR_LITERAL = /'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|`((?:[^`\\]|\\.)*)`/g;

type Interpreted = Parameters<typeof TreeInterpreter.search>[1];

// Those of the filter that is running. The library's functions are global and take no context.
let standIns = new StandIns([]);
registerFunction('to_string', ([value]) => toText(standIns.restore(value as Json)), [{ types: [TYPE_ANY] }], {
  override: true,
});

/** Throws where the expression is not JMESPath. */
export function checkFilter(expression: string): void {
  compile(expression);
}

/** Throws where the expression does not fit the value, or takes too long. */
export function applyFilter(expression: string, value: Json): Json {
  const literalOf = (text: string): Json => parseJson(text.replaceAll('\\`', '`'));
  const literals = [...expression.matchAll(STRING_OR_LITERAL)].flatMap(([, text]) =>
    text ? [literalOf(text)] : [],
  );
  standIns = new StandIns([value, literals]);
  const lent = expression.replace(STRING_OR_LITERAL, (token, text?: string) =>
    text ? `\`${stringifyJson(standIns.lend(literalOf(text))).replaceAll('`', '\\`')}\`` : token,
  );
  const input = standIns.lend(value) as Interpreted;
  return withinMs(MAX_FILTER_MS, () =>
    standIns.restore(TreeInterpreter.search(compile(lent), input) ?? null),
  );
}
