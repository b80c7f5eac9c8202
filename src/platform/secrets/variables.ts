import { findRepeats } from '../../common/changes.js';
import type { Issue } from '../../common/issue.js';
import { checkRenames, followRenames, type Renamable } from '../../common/renames.js';
import { isSecretName } from '../../templates/secret-names.js';
import { isSet } from '../../templates/withheld.js';
import { refuseIfAny } from '../errors/errors.js';
import { secretsWithin } from './named-secrets.js';

export interface StoredVariable {
  name: string;
  value?: string;
  secret: boolean;
}

export interface VariableInput extends Renamable {
  /** Absent keeps the stored value, and `null` clears it. */
  value?: string | null;
  secret?: boolean | null;
}

export function looksSecret(name: string, value = ''): boolean {
  return isSecretName(name) || secretsWithin(value).length > 0;
}

/** Matches entries to the stored ones by name, so that a read can be written back without its secrets. */
export function mergeVariables(given: VariableInput[], current: StoredVariable[]): StoredVariable[] {
  const stored = followRenames(given, current);
  const repeats = findRepeats(given.map(({ name }) => name));
  refuseIfAny([
    ...checkRenames(given, current, 'environment'),
    ...repeats.map((index) => issue(index, 'name', `Variable "${given[index]?.name}" is declared twice`)),
    ...given.flatMap(({ name, value, secret }, index) => {
      const before = stored.find((variable) => variable.name === name);
      const reveals = secret === false && value === undefined && before?.secret && before.value !== undefined;
      return reveals ? issue(index, 'secret', `To make "${name}" readable, give its value again`) : [];
    }),
  ]);

  return given.map(({ name, value: givenValue, secret }) => {
    const before = stored.find((variable) => variable.name === name);
    const value = givenValue === undefined ? before?.value : (givenValue ?? undefined);
    const isUnchanged = before !== undefined && value === before.value;
    return {
      name,
      value,
      secret: secret ?? (isUnchanged ? before.secret : before?.secret || looksSecret(name, value)),
    };
  });
}

/** A variable as a read shows it. */
export function showVariable<T extends StoredVariable>(variable: T): T & { hasValue: boolean } {
  return {
    ...variable,
    value: variable.secret ? undefined : variable.value,
    hasValue: isSet(variable.value),
  };
}

function issue(index: number, field: string, message: string): Issue {
  return { path: ['environment', index, field], message, code: 'invalid_variable' };
}
