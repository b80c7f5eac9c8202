import { applyChanges, findRepeats } from '../../common/changes.js';
import { InvalidError } from '../../platform/errors/errors.js';
import type { ModuleInput, ModuleSource } from './code-module.js';

export const EMPTY_SOURCE: ModuleSource = {
  name: '',
  isolated: false,
  dependencyIds: [],
  files: [],
  requirements: [],
};
const IDENTIFIER = /^[A-Za-z_]\w*$/;

export function isCode(fileName: string): boolean {
  return fileName.toLowerCase().endsWith('.py');
}

/** Applies a write to a module's source, or makes a new one. A file keeps its dates until its content changes. */
export function mergeSource(current: ModuleSource | undefined, input: ModuleInput): ModuleSource {
  const now = new Date().toISOString();
  const files = input.files?.map(({ name, content }) => {
    const before = current?.files.find((file) => file.name === name);
    return before?.content === content
      ? before
      : { name, content, createdAt: before?.createdAt ?? now, updatedAt: now };
  });
  const source = applyChanges(EMPTY_SOURCE, current, { ...input, files });

  const [repeat] = findRepeats(source.files.map(({ name }) => name));
  if (repeat !== undefined)
    throw InvalidError.at(['files', repeat, 'name'], `${source.files[repeat]?.name} is given twice`);
  if (source.isolated && source.name && !IDENTIFIER.test(source.name)) {
    throw InvalidError.at(
      ['name'],
      'An isolated module is imported by its name, so that may have only letters, digits and underscores',
    );
  }
  return { ...source, dependencyIds: [...new Set(source.dependencyIds)] };
}
