import type { MessagePort } from 'node:worker_threads';
import { parseJson, stringifyJson } from '../../common/json.js';
import { convertDocument, type ConvertOptions, DocumentError } from './convert-document.js';
import type { Recalled } from './recall.js';

export interface ConversionTask {
  text: string;
  /** As JSON, like the result: exact numbers do not survive a structured clone. */
  options: string;
  /** Answers a URL with `Fetched`, and `{title}` with what is recalled of that source, as JSON. */
  port: MessagePort;
}

export type Fetched = { url: string; text: string } | { url: string; error: string };

export default async function convert({
  text,
  options,
  port,
}: ConversionTask): Promise<{ json: string } | { error: string }> {
  const fetchText = (url: string): Promise<string> =>
    new Promise((resolve, reject) => {
      const listen = (fetched: Fetched): void => {
        if (fetched.url !== url) return;
        port.off('message', listen);
        if ('error' in fetched) reject(new Error(fetched.error));
        else resolve(fetched.text);
      };
      port.on('message', listen).postMessage(url);
    });
  // Nothing is being fetched at that moment, so the next message is the answer.
  const recall = (title: string): Promise<Recalled> =>
    new Promise((resolve) => {
      port
        .once('message', (json: string) => resolve(parseJson(json) as unknown as Recalled))
        .postMessage({ title });
    });
  try {
    return {
      json: stringifyJson(
        await convertDocument(text, parseJson(options) as ConvertOptions, fetchText, recall),
      ),
    };
  } catch (error) {
    if (error instanceof DocumentError) return { error: error.message };
    throw error;
  }
}
