import { anthropic } from './anthropic.js';
import { gemini } from './gemini.js';
import { mcp } from './mcp.js';
import { openai, openaiResponses } from './openai.js';

export const FORMATS = { openai, 'openai-responses': openaiResponses, anthropic, gemini, mcp };
export type FormatName = keyof typeof FORMATS;
export const FORMAT_NAMES = Object.keys(FORMATS) as FormatName[];
