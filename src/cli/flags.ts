import { InvalidArgumentError, Option } from 'commander';
import { readFileSync } from 'node:fs';
import { parseJson } from '../../sdk/src/index.js';
import { decodeFile } from '../common/decode-file.js';
import { messageOf } from '../common/errors.js';

export interface FlagSchema {
  type?: string | string[];
  enum?: unknown[];
  items?: FlagSchema;
  description?: string;
}

export function toKebab(name: string): string {
  return name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
}

/** A flag for one field of a body or query. */
export function toOption(name: string, schema: FlagSchema): Option {
  const [type] = [schema.type].flat();
  const choices = schema.enum?.filter((choice) => typeof choice === 'string');
  const help = [schema.description, choices && `One of ${choices.join(', ')}.`].filter(Boolean).join(' ');
  const flag = (value: string): Option => new Option(`--${toKebab(name)} ${value}`, help);

  if (type === 'string') {
    return flag('<text>').argParser(
      (text) => choices?.find((choice) => choice.toLowerCase() === text.toLowerCase()) ?? text,
    );
  }
  if (type === 'boolean') return flag('[true|false]').argParser(readLoosely);
  if (type === 'integer' || type === 'number') return flag('<number>').argParser(readLoosely);
  if (type === 'array' && (schema.items?.type === 'string' || schema.items?.type === 'integer')) {
    const readItem = schema.items.type === 'string' ? String : readLoosely;
    const readList = (text: string): unknown[] =>
      text
        .split(',')
        .flatMap((item) => item.trim() || [])
        .map(readItem);
    return flag('<a,b>').argParser((text) => (/^[[@]/.test(text) ? readJson(text) : readList(text)));
  }
  return flag('<json>').argParser(readJson);
}

/** JSON as typed, from `@file`, or from standard input as `-`. */
export function readJson(text: string): unknown {
  try {
    const file = text === '-' ? 0 : text.startsWith('@') ? text.slice(1) : undefined;
    return parseJson(file === undefined ? text : decodeFile(readFileSync(file), text), {
      exactDecimals: true,
    });
  } catch (error) {
    throw new InvalidArgumentError(`It must be JSON, @file or -: ${messageOf(error)}`);
  }
}

// What is not a number or boolean goes on as text, for the service to refuse by name.
function readLoosely(text: string): unknown {
  return /^(true|false|null|-?(0|[1-9]\d*)(\.\d+)?)$/.test(text) ? parseJson(text) : text;
}
