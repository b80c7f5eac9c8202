import type { ModuleInput } from '../../catalog/code-modules/code-module.js';
import { EMPTY_SOURCE, isCode } from '../../catalog/code-modules/module-source.js';
import { type Form, omitDefaults, withUnixLines } from './document.js';

export type ModuleDoc = Omit<ModuleInput, 'name'> & { name: string };

/** Python and pip read any line endings alike, and skip a byte order mark. Other files are data, and keep theirs. */
export function toModuleDoc(source: ModuleDoc): ModuleDoc {
  const files = (source.files ?? []).map(({ name, content }) => ({
    name,
    content:
      isCode(name) || name.toLowerCase() === 'requirements.txt'
        ? withUnixLines(content.replace(/^\uFEFF+/, ''))
        : content,
  }));
  files.sort((a, b) => (a.name < b.name ? -1 : 1));
  return omitDefaults({ ...source, files }, EMPTY_SOURCE);
}

export const moduleForm: Form<ModuleDoc> = { defaults: { ...EMPTY_SOURCE }, settle: toModuleDoc };
