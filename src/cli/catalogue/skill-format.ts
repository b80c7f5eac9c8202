import { readdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import type { Issue } from '../../common/issue.js';
import { isJsonObject } from '../../common/json.js';
import { FileError, findFile, type Format, lazyLocate, readFields, readText } from './source.js';
import { writeYamlFile } from './yaml-file.js';

// A skill as the Agent Skills specification has it. That allows only text under `metadata`, so Toolyard's own
// fields are one block of YAML there.
export const SKILL_FILE = /^skill\.md$/i;
const OWN_KEY = 'toolyard';
// The specification requires a description, and Toolyard does not.
const NO_DESCRIPTION = 'No description.';
const FENCE = /^---[ \t]*$/;

interface Parts {
  front: string;
  /** The lines before the front matter's first. */
  linesBefore: number;
  body: string;
}

/** A name as the specification allows it: lower-case letters and digits, with single hyphens between them. */
export function toSkillName(name: string): string {
  return (name.toLowerCase().match(/[a-z\d]+/g) ?? ['skill']).join('-').slice(0, 64).replace(/-$/, '');
}

function fromSkillName(name: string): string {
  return name.trim().replace(/[-. ]/g, '_');
}

function split(file: string, text: string): Parts {
  const lines = text.split('\n');
  const start = lines.findIndex((line) => line.trim() !== '');
  if (!FENCE.test(lines[start] ?? ''))
    throw new FileError(
      file,
      Math.max(start, 0) + 1,
      'A SKILL.md must begin with its front matter, between two lines of ---',
    );
  const end = lines.findIndex((line, index) => index > start && FENCE.test(line));
  if (end < 0) throw new FileError(file, start + 1, 'The front matter has no closing line of ---');
  return {
    front: `${lines.slice(start + 1, end).join('\n')}\n`,
    linesBefore: start + 1,
    body: lines.slice(end + 1).join('\n'),
  };
}

/** The blank line after the front matter and the file's last line break are no part of the text. */
function toInstructions(body: string): string {
  return body.replace(/^\n/, '').replace(/\n$/, '');
}

function getFile(folder: string): string {
  const file = findFile(folder, SKILL_FILE);
  if (!file) throw new FileError(folder, 1, 'A skill needs a SKILL.md');
  return file;
}

export const skillFormat: Format = {
  hasFolder: true,

  read(folder) {
    const file = getFile(folder);
    const { front, linesBefore, body } = split(file, readText(file));
    const {
      name = basename(folder),
      description = null,
      metadata,
      ...foreign
    } = readFields(file, front, linesBefore);
    const { [OWN_KEY]: block = {}, ...foreignMetadata } = isJsonObject(metadata) ? metadata : {};
    const inFront = lazyLocate(file, front, linesBefore);
    const blockLine = inFront(['metadata', OWN_KEY]).line ?? 1;
    const own = typeof block === 'string' ? readFields(file, block, blockLine) : (block ?? {});
    if (!isJsonObject(own))
      throw new FileError(file, blockLine, `metadata.${OWN_KEY} must hold fields, such as tools`);
    const inBlock =
      typeof block === 'string'
        ? lazyLocate(file, block, blockLine)
        : (path: Issue['path']) => inFront(['metadata', OWN_KEY, ...path]);

    const instructions = toInstructions(body);
    return {
      doc: {
        name: typeof name === 'string' ? fromSkillName(name) : name,
        ...(description !== null && description !== NO_DESCRIPTION && { description }),
        ...(instructions && { instructions }),
        ...own,
      },
      locate: (path) => (Object.hasOwn(own, path[0] ?? '') ? inBlock(path) : inFront(path)),
      leftOut: [
        ...Object.keys(foreign),
        ...Object.keys(foreignMetadata).map((key) => `metadata.${key}`),
        ...readdirSync(folder).filter((each) => !SKILL_FILE.test(each) && !each.startsWith('.')),
      ],
    };
  },

  write(folder, { description = '', instructions = '', ...own }, present) {
    const file = present && getFile(present);
    const {
      front: oldFront,
      linesBefore,
      body: oldBody,
    } = file ? split(file, readText(file)) : { front: '', linesBefore: 0, body: '' };
    const { metadata: oldMetadata, ...old } = readFields(file ?? '', oldFront, linesBefore);
    const { [OWN_KEY]: oldBlock, ...foreignMetadata } = isJsonObject(oldMetadata) ? oldMetadata : {};

    const name =
      typeof old.name === 'string' && fromSkillName(old.name) === own.name ? old.name : basename(folder);
    if (fromSkillName(name) === own.name) delete own.name;
    if (description === NO_DESCRIPTION) own.description = description;
    if (typeof instructions !== 'string') own.instructions = instructions;
    const block = Object.keys(own).length > 0 && {
      [OWN_KEY]: writeYamlFile(own, typeof oldBlock === 'string' ? oldBlock : undefined),
    };
    const metadata = { ...foreignMetadata, ...block };
    const front = {
      ...old,
      name,
      description: description || NO_DESCRIPTION,
      ...(Object.keys(metadata).length > 0 && { metadata }),
    };
    const text = typeof instructions === 'string' ? instructions : '';
    const body = toInstructions(oldBody) === text ? oldBody : text && `\n${text}\n`;
    return new Map([
      [
        join(folder, file ? basename(file) : 'SKILL.md'),
        `---\n${writeYamlFile(front, oldFront)}---\n${body}`,
      ],
    ]);
  },
};
