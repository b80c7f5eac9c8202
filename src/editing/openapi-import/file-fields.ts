import type { Json } from '../../common/json.js';
import type { Context } from './context.js';
import { impliedTypes, type Shape } from './shape.js';
import type { Field } from './tool-inputs.js';

/** How a field takes files. */
export interface Upload {
  takesSeveral: boolean;
  /** What the field takes in place of a file, such as a URL or an id. */
  otherwise?: Shape;
}

export type FileTest = (shape: Shape) => boolean;

// Anchored, since "The name of the file to upload" describes text.
const DESCRIBES_FILE = /(?:^|\bcontents? of )(?:an? |the )?file to (?:be )?upload/i;
const BINARY_TYPE = /^(?:(?:image|audio|video)\/|application\/(?:octet-stream|pdf|g?zip)\b)/i;

export const isBinary: FileTest = ({ binary }) => Boolean(binary);

/** Finds a file, a list of files, or a union with either among its alternatives. */
export function findUpload({ shape }: Field, context: Context, isFile = isBinary): Upload | undefined {
  const shapeOf = (schema: Json | undefined): Shape => context.shapes.orAnything(schema, context.warn);
  const isList = ({ items }: Shape): boolean => items !== undefined && isFile(shapeOf(items));
  if (isFile(shape) || isList(shape)) return { takesSeveral: isList(shape) };

  const { alternatives = [] } = shape;
  const others = alternatives.filter((schema) => !isFile(shapeOf(schema)) && !isList(shapeOf(schema)));
  if (others.length === alternatives.length) return undefined;
  return {
    takesSeveral: alternatives.map(shapeOf).some(isList),
    otherwise: others.length > 0 ? shapeOf({ anyOf: others }) : undefined,
  };
}

/** A document may mark a multipart file only by the part's type, or only in words. */
export function isFilePart(contentType: string): FileTest {
  return (shape) =>
    isBinary(shape) ||
    (isPlain(shape) && (BINARY_TYPE.test(contentType) || DESCRIBES_FILE.test(shape.description ?? '')));
}

/** Text or any value, with nothing to say that it is not a file. */
function isPlain(shape: Shape): boolean {
  const isText = (impliedTypes(shape)?.join() ?? 'string') === 'string';
  return isText && !shape.encoded && !shape.values && !shape.alternatives && !shape.constraints.format;
}
