import type { StreamedBody } from '../../platform/egress/exchange.js';
import { base64Length } from '../../run-store/files/base64.js';
import { FileStore } from '../../run-store/files/file-store.js';
import { type BodyPiece, showPieces } from '../../templates/body-files.js';

/** A body whose files are read from the store as it is sent. */
export function streamBody(pieces: BodyPiece[], files: FileStore): StreamedBody {
  return {
    text: showPieces(pieces),
    bytes: pieces.reduce((sum, piece) => sum + sizeOf(piece), 0),
    async *open() {
      for (const piece of pieces.filter((each) => sizeOf(each) > 0)) {
        if (typeof piece === 'string') yield Buffer.from(piece);
        else
          for await (const chunk of files.read(piece.file))
            yield piece.isBase64 ? Buffer.from(chunk.toString('base64')) : chunk;
      }
    },
  };
}

function sizeOf(piece: BodyPiece): number {
  if (typeof piece === 'string') return Buffer.byteLength(piece);
  return piece.isBase64 ? base64Length(piece.file.size) : piece.file.size;
}
