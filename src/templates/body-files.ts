import { randomBytes } from 'node:crypto';

export const FILE_ID = /^file_[\da-f]{32}$/;

export function isFileUrl(text: string): boolean {
  return /^https?:\/\//i.test(text) && URL.canParse(text);
}

/** A file, less its bytes. */
export type FileInfo = { id: string; name: string; contentType: string; size: number };

/** A body is sent piece by piece, so that no file is ever in memory whole. */
export type BodyPiece = string | { file: FileInfo; isBase64: boolean };

/**
 * The files of one rendering. Each stands in the text as a random word, which every kind of escaping leaves
 * as it is and no value can guess. `cut` then turns the text into pieces.
 */
export class BodyFiles {
  private readonly word = `file${randomBytes(16).toString('hex')}`;
  private readonly placed: Exclude<BodyPiece, string>[] = [];

  constructor(readonly byName: ReadonlyMap<string, FileInfo>) {}

  /** The word for an argument's file, if it has one. */
  place(name: string, isBase64: boolean): string | undefined {
    const file = this.byName.get(name);
    return file && `${this.word}${this.placed.push({ file, isBase64 }) - 1}${this.word}`;
  }

  cut(text: string): BodyPiece[] {
    return text
      .split(this.word)
      .map((piece, index) => (index % 2 === 0 ? piece : (this.placed[Number(piece)] as BodyPiece)));
  }
}

/** The body as a person is shown it. */
export function showPieces(pieces: BodyPiece[]): string {
  const show = (piece: BodyPiece): string =>
    typeof piece === 'string'
      ? piece
      : `[${piece.file.id}, ${piece.file.size} bytes${piece.isBase64 ? ', as base64' : ''}]`;
  return pieces.map(show).join('');
}
