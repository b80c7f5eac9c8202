import { compile, type TreeInterpreter } from '@jmespath-community/jmespath';
import { type Json, parseJson, stringifyJson } from '../../common/json.js';
import { StandIns } from '../../common/stand-ins.js';

export type Expression = ReturnType<typeof compile>;
export type Interpreted = Parameters<typeof TreeInterpreter.search>[1];

export const STRING_OR_LITERAL = /'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|`((?:[^`\\]|\\.)*)`/g;

/** Compiles an expression for one value. The library knows only doubles, so long numbers in both get stand-ins. */
export function compileFor(
  source: string,
  value: Json,
): { expression: Expression; input: Interpreted; standIns: StandIns } {
  const literalOf = (text: string): Json => parseJson(text.replaceAll('\\`', '`'));
  const literals = [...source.matchAll(STRING_OR_LITERAL)].flatMap(([, text]) =>
    text ? [literalOf(text)] : [],
  );
  const standIns = new StandIns([value, literals]);
  const lent = source.replace(STRING_OR_LITERAL, (token, text?: string) =>
    text ? `\`${stringifyJson(standIns.lend(literalOf(text))).replaceAll('`', '\\`')}\`` : token,
  );
  return { expression: compile(lent), input: standIns.lend(value) as Interpreted, standIns };
}
