import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { withUnixLines } from '../../change-control/documents/document.js';
import { decodeFile } from '../../common/decode-file.js';
import { messageOf } from '../../common/errors.js';
import type { Issue } from '../../common/issue.js';
import { isJsonObject, type Json, type JsonObject } from '../../common/json.js';
import { YamlError } from '../../common/yaml-documents.js';
import { locateIn, readYamlFile, WHOLE_VALUE } from './yaml-file.js';

/** Something wrong with a file, or worth knowing about it. */
export interface Remark {
  file: string;
  line?: number;
  message: string;
}

/** A mistake in a file that keeps it from being read. */
export class FileError extends Error {
  constructor(
    readonly file: string,
    readonly line: number,
    message: string,
  ) {
    super(message);
  }
}

/** One resource, as its file or its folder has it. */
export interface Source {
  /** With a `FromEnv` wherever it says so. */
  doc: JsonObject;
  locate(path: Issue['path']): Pick<Remark, 'file' | 'line'>;
  /** What it holds that Toolyard has no use for. */
  leftOut: string[];
}

/** How one type of resource is kept on disk. */
export interface Format {
  /** Whether each resource has a folder, and not a file. */
  hasFolder: boolean;
  read(path: string): Source;
  /** The text of each file, by its path. What is at `present` is revised, so that its comments stay. */
  write(path: string, doc: JsonObject, present?: string): Map<string, string>;
}

const MAX_TEXT_BYTES = 10 * 1024 * 1024;

/** A file's text, with Unix line endings. */
export function readText(file: string): string {
  if (statSync(file).size > MAX_TEXT_BYTES) throw new FileError(file, 1, 'The file is larger than 10 MiB');
  try {
    return withUnixLines(decodeFile(readFileSync(file), 'The file'));
  } catch (error) {
    throw new FileError(file, 1, messageOf(error));
  }
}

/** Reads YAML that must be a mapping, and that begins after `linesBefore` lines of its file. */
export function readFields(file: string, text: string, linesBefore = 0): JsonObject {
  let value: Json;
  try {
    value = readYamlFile(text) ?? {};
  } catch (error) {
    const { line, message } = explain(error, text.split('\n'));
    throw new FileError(file, line + linesBefore, message);
  }
  if (isJsonObject(value)) return value;
  throw new FileError(
    file,
    linesBefore + 1,
    'This must be fields, such as `name: value`, and not a list or plain text',
  );
}

// Common mistakes for which the YAML parser's own message does not name the cause.
const CAUSES: [pattern: RegExp, cause: string][] = [
  [/^(?:<{7}|>{7})/, 'The file has an unresolved merge conflict'],
  [/^(?:```|~~~)/, 'The file has a Markdown code fence. Remove it'],
  [/^[ \w-]{0,200}:?[\u00a0\u202f]/, 'This line has a no-break space where YAML needs an ordinary one'],
];

function explain(error: unknown, lines: string[]): { line: number; message: string } {
  for (const [pattern, message] of CAUSES) {
    const index = lines.findIndex((line) => pattern.test(line));
    if (index >= 0) return { line: index + 1, message };
  }
  const line = error instanceof YamlError ? error.place.line : 1;
  const written = lines[line - 1]?.slice(0, 1000) ?? '';
  if (written.startsWith('---'))
    return { line, message: 'A file holds one resource. Put what follows --- in a file of its own' };
  if (/\w +\{\s*fromEnv\s*:/.test(written)) return { line, message: WHOLE_VALUE };
  const advice = /: +[{*@`%]|: .*: /.test(written) ? '. If the value is text, put it in quotes' : '';
  return {
    line,
    message:
      messageOf(error).replace('The document is not valid JSON or YAML', 'This is not valid YAML') + advice,
  };
}

/** The path of a folder's file of this name, in any letter case. */
export function findFile(folder: string, name: RegExp): string | undefined {
  const [found, other] = readdirSync(folder).filter((each) => name.test(each));
  if (found && other)
    throw new FileError(join(folder, other), 1, `The folder also has ${found}. Keep one of them`);
  return found && join(folder, found);
}

/** Finds lines only when asked, since that parses the text again. */
export function lazyLocate(file: string, text: string, linesBefore = 0): Source['locate'] {
  let lineOf: ReturnType<typeof locateIn> | undefined;
  return (path) => ({ file, line: (lineOf ??= locateIn(text))(path) + linesBefore });
}
