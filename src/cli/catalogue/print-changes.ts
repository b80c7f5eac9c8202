import { structuredPatch } from 'diff';
import { styleText } from 'node:util';
import { type Schemas, stringifyJson } from '../../../sdk/src/index.js';
import { plain } from '../output.js';
import type { Remark } from './source.js';

type Shown = Omit<Schemas['AppliedChange'], 'name'> & { name: string };
type Action = Shown['action'];
type Aftermath = Pick<Schemas['ApplyReport'], 'missingSecrets' | 'warnings'>;

const SIGNS: Record<Action, string> = { CREATED: '+', UPDATED: '~', DELETED: '-' };
const COLOURS = { '+': 'green', '~': 'yellow', '-': 'red' } as const;
const VERBS: Record<Action, string> = { CREATED: 'create', UPDATED: 'update', DELETED: 'delete' };
// Comparing two long texts that share nothing takes quadratic time.
const MAX_EDITED_LINES = 2000;

export function printChanges(changes: Shown[]): void {
  const lines = changes.flatMap(({ action, resourceType, name, diff, secretsSet, secretsCleared }) => [
    signed('', `${SIGNS[action]} ${resourceType.toLowerCase()} ${name}`),
    ...diff.flatMap(action === 'CREATED' ? describeField : describeDifference),
    ...secretsSet.map((place) => `    ${oneLine(place)}: a secret is set`),
    ...secretsCleared.map((place) => signed('    ', `- ${place}: its secret is removed for good`)),
  ]);
  if (lines.length > 0) console.log(`${lines.join('\n')}\n`);
}

export function printAftermath({ missingSecrets, warnings }: Aftermath): void {
  const missing = missingSecrets.map(({ resourceType, name, field }) =>
    oneLine(`  ${resourceType.toLowerCase()} ${name}: ${field}`),
  );
  if (missing.length > 0)
    console.log(`These have no secret yet, and runs that need one will fail:\n${missing.join('\n')}\n`);
  for (const warning of warnings) console.log(`${oneLine(`Warning: ${warning}`)}\n`);
}

/** Such as `2 to create, 1 to update, 0 to delete`. */
export function countChanges(changes: Shown[], isDone: boolean): string {
  const countOf = (action: Action): string =>
    changes.filter((change) => change.action === action).length.toLocaleString('en');
  return (Object.keys(VERBS) as Action[])
    .map((action) => `${countOf(action)} ${isDone ? `${VERBS[action]}d` : `to ${VERBS[action]}`}`)
    .join(', ');
}

export function printRemarks(remarks: Remark[], kind: 'error' | 'warning'): void {
  for (const { file, line, message } of remarks)
    console.error(oneLine(`${file}${line ? `:${line}` : ''}: ${kind}: ${message}`));
}

function describeField({ path, after }: Shown['diff'][0]): string[] {
  return [oneLine(`    ${path}: ${toText(after)}`)];
}

function describeDifference({ path, before, after }: Shown['diff'][0]): string[] {
  // It is a line of digests, which tells a reader nothing.
  if (path === 'imported.base') return [`    ${path}: follows a newer import`];
  const [old, now] = [toText(before), toText(after)];
  const toLines = (text?: string): string[] => text?.split('\n') ?? [];
  const patch =
    old &&
    now &&
    /\n/.test(old + now) &&
    structuredPatch('', '', `${old}\n`, `${now}\n`, '', '', { context: 2, maxEditLength: MAX_EDITED_LINES });
  const lines = patch
    ? patch.hunks.flatMap((hunk) => [
        `@ line ${hunk.newStart}`,
        ...hunk.lines.map((line) => `${line[0]} ${line.slice(1)}`),
      ])
    : [...toLines(old).map((line) => `- ${line}`), ...toLines(now).map((line) => `+ ${line}`)];
  return [`    ${oneLine(path)}:`, ...lines.map((line) => signed('      ', line))];
}

function toText(value: unknown): string | undefined {
  if (value === undefined || value === null) return undefined;
  if (typeof value === 'string' && value.trim() !== '') return value;
  if (typeof value !== 'object' || Array.isArray(value) || !('content' in value)) return stringifyJson(value);
  // A whole file of a module.
  return String(value.content);
}

function signed(indent: string, line: string): string {
  const colour = COLOURS[line[0] as keyof typeof COLOURS] as (typeof COLOURS)['+'] | undefined;
  return (
    indent +
    (colour && process.stdout.isTTY && process.stdout.hasColors()
      ? styleText(colour, oneLine(line))
      : oneLine(line))
  );
}

/** A name with a line break in it must not pass for another line of the plan. */
function oneLine(text: string): string {
  return plain(text).replaceAll('\n', '\\n');
}

export function count(number: number, noun: string): string {
  return `${number.toLocaleString('en')} ${noun}${number === 1 ? '' : 's'}`;
}
