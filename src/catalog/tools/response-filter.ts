import { compile, registerFunction, TreeInterpreter, TYPE_ANY } from '@jmespath-community/jmespath';
import {
  ExactNumber,
  type Json,
  type JsonLeaf,
  mapJson,
  parseJson,
  stringifyJson,
  toText,
} from '../../common/json.js';
import { withinMs } from '../../common/time-limit.js';

const MAX_FILTER_MS = 250;
const RAW_STRING_OR_LITERAL = /'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|`((?:[^`\\]|\\.)*)`/g;

type Interpreted = Parameters<typeof TreeInterpreter.search>[1];

/**
 * JMESPath knows only doubles. Each number that a double cannot hold is lent one that no other has,
 * in the same order, so comparing and sorting stay right and the digits can be put back.
 */
class StandIns {
  private readonly byDigits = new Map<string, number>();
  private readonly byDouble = new Map<number, ExactNumber>();

  constructor(values: Json[]) {
    const digits = new Set<string>();
    mapJson(values, (leaf) =>
      leaf instanceof ExactNumber && /\d{16}/.test(leaf.digits) && digits.add(leaf.digits) ? null : leaf,
    );
    let previous = -Infinity;
    for (const text of [...digits].sort(byValue)) {
      const nearest = Number(text);
      previous = nearest > previous ? nearest : previous + Math.abs(previous) * Number.EPSILON;
      this.byDigits.set(text, previous);
      this.byDouble.set(previous, new ExactNumber(text));
    }
  }

  readonly lend = (leaf: JsonLeaf): Json =>
    leaf instanceof ExactNumber ? (this.byDigits.get(leaf.digits) ?? Number(leaf.digits)) : leaf;

  readonly restore = (leaf: JsonLeaf): Json => (typeof leaf === 'number' && this.byDouble.get(leaf)) || leaf;
}

function byValue(a: string, b: string): number {
  const bothIntegers = /^-?\d+$/.test(a) && /^-?\d+$/.test(b);
  return bothIntegers ? Math.sign(Number(BigInt(a) - BigInt(b))) : Number(a) - Number(b);
}

let current = new StandIns([]);
registerFunction(
  'to_string',
  ([value]) => toText(mapJson(value as Json, current.restore)),
  [{ types: [TYPE_ANY] }],
  {
    override: true,
  },
);

/** Throws where the expression is not JMESPath. */
export function checkFilter(expression: string): void {
  compile(expression);
}

/** Throws where the expression does not fit the value, or takes too long. */
export function applyFilter(expression: string, value: Json): Json {
  const literalOf = (text: string): Json => parseJson(text.replaceAll('\\`', '`'));
  const literals = [...expression.matchAll(RAW_STRING_OR_LITERAL)].flatMap(([, text]) =>
    text ? [literalOf(text)] : [],
  );
  const standIns = (current = new StandIns([value, literals]));
  const lent = expression.replace(RAW_STRING_OR_LITERAL, (token, text?: string) =>
    text ? `\`${stringifyJson(mapJson(literalOf(text), standIns.lend)).replaceAll('`', '\\`')}\`` : token,
  );
  const input = mapJson(value, standIns.lend) as Interpreted;
  return withinMs(MAX_FILTER_MS, () =>
    mapJson((TreeInterpreter.search(compile(lent), input) ?? null) as Json, standIns.restore),
  );
}
