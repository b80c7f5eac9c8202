// The SDK holds a number with many digits in its own way, and the two meet as text.
import * as sdk from '../../../sdk/src/index.js';
import { type Json, parseJson, stringifyJson } from '../../common/json.js';

export function toSdkJson(value: Json): unknown {
  return sdk.parseJson(stringifyJson(value), { exactDecimals: true });
}

export function fromSdkJson(value: unknown): Json {
  return parseJson(sdk.stringifyJson(value));
}
