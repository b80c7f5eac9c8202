import { type Json, tryParseJson } from '../../common/json.js';
import { YamlError } from '../../common/yaml-documents.js';
import { readYaml } from '../../common/yaml.js';
import { DocumentError } from './errors.js';

/** Reads JSON or YAML, keeping every number's digits. */
export function parseText(source: string): Json {
  const text = source.replace(/^\uFEFF/, '');
  try {
    // JSON is YAML too, so the slower parser also finds the line and column of a fault in JSON.
    return tryParseJson(text) ?? readYaml(text.replace(/\r\n?/g, '\n'));
  } catch (error) {
    throw error instanceof YamlError ? new DocumentError(error.message, error.place) : error;
  }
}
