import type { Argument, Variable } from '../../templates/definition.js';
import type { Ledger } from './ledger.js';
import type { Uses } from './merge-request.js';
import { variablePart } from './parts.js';
import type { Sides } from './sides.js';

/** The tool's variables, less those that `bind` made and has now handed to the model, the agent or the tool. */
export function withoutRebound({ tool, document, former }: Sides): Variable[] {
  return tool.environment.filter(({ name }) => {
    const before = former?.environment.find((variable) => variable.name === name);
    const after = document.environment.find((variable) => variable.name === name);
    if (after) return !before || before.source === after.source;
    return !before || !document.arguments.some((argument) => argument.name === name);
  });
}

/** A document only names variables. Their values and marks are a person's, so they are never in conflict. */
export function mergeVariables(
  sides: Sides,
  { base, next }: Ledger,
  uses: Uses,
  declared: Argument[],
): Variable[] {
  const { tool, document, former, givenSecrets } = sides;
  const inDocument = new Map(document.environment.map((variable) => [variable.name, variable]));
  const kept = tool.environment.flatMap((own) => {
    const { name, value } = own;
    const wanted = inDocument.get(name);
    if (wanted) return givenSecrets.has(name) ? wanted : own;
    const before = former?.environment.find((variable) => variable.name === name);
    const isImported = before !== undefined || base.surelyHas(variablePart(name));
    if (isImported && !uses.all.has(name) && (value === undefined || before?.source === 'TOOL')) return [];
    if (isImported) next.set(variablePart(name), true);
    return own;
  });

  const taken = new Set([...kept, ...declared].map(({ name }) => name));
  const added = document.environment.filter(
    ({ name }) =>
      !taken.has(name) &&
      uses.all.has(name) &&
      (uses.taken.has(name) || givenSecrets.has(name) || !base.surelyHas(variablePart(name))),
  );
  const merged = [...kept, ...added];
  for (const name of inDocument.keys())
    if (merged.some((own) => own.name === name) || base.surelyHas(variablePart(name)))
      next.set(variablePart(name), true);
  return merged;
}
