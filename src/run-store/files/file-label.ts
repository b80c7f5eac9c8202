import { unescape } from 'node:querystring';
import { parse } from 'content-disposition';
import type { FileInfo } from '../../templates/body-files.js';

export type FileLabel = Pick<FileInfo, 'name' | 'contentType'>;

const UNKNOWN_TYPE = 'application/octet-stream';
const MEDIA_TYPE = /^[\w.+-]{1,100}\/[\w.+-]{1,100}$/;
const MAX_NAME_CHARS = 200;

/** The types that models' providers take, by how such a file starts. */
const SIGNATURES = Object.entries({
  'image/png': /^\x89PNG/,
  'image/jpeg': /^\xff\xd8\xff/,
  'image/gif': /^GIF8[79]a/,
  'image/webp': /^RIFF.{4}WEBP/s,
  'application/pdf': /^%PDF-/,
});

/** The type of a file that a model can be shown. A provider refuses a whole request for a file that is not what it is said to be. */
export function findShownType(start: Buffer): string | undefined {
  return SIGNATURES.find(([, pattern]) => pattern.test(start.toString('latin1', 0, 12)))?.[0];
}

/** Makes a name and a type safe to write into a header, and works out those that are missing from the file's start. */
export async function labelFile(given: Partial<FileLabel>, start: Buffer): Promise<FileLabel> {
  const declared = given.contentType?.split(';')[0]?.trim().toLowerCase() ?? '';
  const isDeclared = MEDIA_TYPE.test(declared) && !declared.endsWith('/octet-stream');
  const name = cleanName(given.name ?? '');
  if (isDeclared && name) return { name, contentType: declared };
  // Loaded on first use, since most files say what they are.
  const [{ fileTypeFromBuffer }, { default: mime }] = await Promise.all([
    import('file-type'),
    import('mime'),
  ]);
  const found =
    findShownType(start) ??
    mime.getType(name) ??
    (await fileTypeFromBuffer(start).catch(() => undefined))?.mime;
  const contentType = isDeclared ? declared : (found?.split(';')[0] ?? UNKNOWN_TYPE);
  return { name: name || `file.${mime.getExtension(contentType) ?? 'bin'}`, contentType };
}

/** The name that a reply gives its body, or else the last part of its address, if that looks like a file's. */
export function nameOfDownload(headers: Record<string, string> = {}, url = ''): string | undefined {
  const last = unescape(URL.parse(url)?.pathname.split('/').at(-1) ?? '');
  return (
    parse(headers['content-disposition'] ?? '').parameters.filename ??
    (/.\.\w{1,8}$/.test(last) ? last : undefined)
  );
}

function cleanName(given: string): string {
  // Marks that reverse the text's direction could show an approver one extension in place of another.
  const name = (given.split(/[/\\]/).at(-1) ?? '').replace(/[\p{Cc}\p{Bidi_Control}]/gu, '').trim();
  // The end is kept, since it holds the extension.
  return /^\.*$/.test(name) ? '' : name.slice(-MAX_NAME_CHARS).toWellFormed();
}
