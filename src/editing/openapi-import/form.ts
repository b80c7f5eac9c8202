import type { JsonObject } from '../../common/json.js';
import { MULTIPART } from '../../templates/compile-multipart.js';
import type { Parameter } from '../../templates/definition.js';
import { branchesOf } from './body-fields.js';
import type { Context } from './context.js';
import { findUpload, isFilePart, type Upload } from './file-fields.js';
import type { Media } from './media-type.js';
import { signInWarning } from './parameters.js';
import { clip, sentences } from './prose.js';
import type { Security } from './security.js';
import { toEntries, toJsonEntries, withoutNull } from './serialization.js';
import { isOnly, type Shape } from './shape.js';
import type { Field, ToolInputs } from './tool-inputs.js';
import { asObject, asText, own } from './values.js';

const MAX_TYPE_CHARS = 100;

/** Writes the fields of a form-encoded or multipart body. */
export class FormWriter {
  constructor(
    private readonly media: Media,
    private readonly security: Security,
    private readonly inputs: ToolInputs,
    private readonly context: Context,
  ) {}

  write(fields: Field[]): { form: Parameter[]; contentType?: string } | undefined {
    // A document may declare files in a form-encoded body, which cannot carry them.
    const needsMultipart = this.media.kind === 'form' && fields.some((field) => this.uploadOf(field));
    const isMultipart = needsMultipart || this.media.kind === 'multipart';
    const form = fields
      .filter((field) => !this.isSignIn(field))
      .map(withoutNull)
      .flatMap((field) => {
        const upload = this.uploadOf(field);
        return upload ? this.fileEntries(field, upload) : this.textEntries(field, isMultipart);
      });
    return form.length > 0 ? { form, ...(needsMultipart && { contentType: MULTIPART }) } : undefined;
  }

  uploadOf(field: Field): Upload | undefined {
    if (this.media.kind === 'multipart')
      return findUpload(field, this.context, isFilePart(this.typeOf(field)));
    // A form-encoded body stays as it is where the field also takes text.
    const upload = findUpload(field, this.context);
    return upload?.otherwise ? undefined : upload;
  }

  /** An argument is a file or it is not, so a field that takes either becomes two arguments. */
  private fileEntries(field: Field, { takesSeveral, otherwise }: Upload): Parameter[] {
    const { name } = field;
    const text = otherwise
      ? this.textEntries(withoutNull({ ...field, shape: otherwise, required: false }), true)
      : [];
    if (otherwise && this.context.binding(name)) return text;
    if (takesSeveral) this.context.warn(`"${name}" takes several files, and the tool sends one`);
    const type = this.typeOf(field);
    if (!type && !findUpload(field, this.context))
      this.context.warn(`"${name}" is not declared as binary, and is taken for a file by its description`);
    const hint = type && `The file's type should be ${type}.`;
    const choice = `Give this or "${name}"${field.required ? '' : ' or neither'}, but not both.`;
    const file = otherwise
      ? { ...field, name: `${name}_file`, required: false, hint: sentences(hint, choice) }
      : { ...field, hint };
    return [...text, { key: name, value: this.inputs.file(file) }];
  }

  private textEntries(field: Field, isMultipart: boolean): Parameter[] {
    const encoding = this.encodingOf(field);
    const declared = this.typeOf(field);
    // A style replaces the part's type. Without either, OpenAPI makes an object's part JSON.
    const isStyled = encoding.style !== undefined || (encoding.explode !== undefined && !declared);
    const type = isStyled ? '' : declared || (this.holdsObject(field.shape) ? 'application/json' : '');
    if (isMultipart && type && !type.startsWith('text/plain'))
      this.context.warn(
        `The part "${field.name}" is sent without its Content-Type, ${type}, which some servers need`,
      );
    if (!isMultipart && field.description.includes(MULTIPART))
      this.context.warn(
        `"${field.name}" is described as multipart but declared as text, so it takes no file`,
      );
    const isJson = !encoding.style && declared.includes('json') && !isOnly(field.shape, 'string');
    return isJson ? toJsonEntries(field, this.inputs) : toEntries(field, encoding, this.inputs);
  }

  private holdsObject(shape: Shape): boolean {
    const item = this.context.shapes.orAnything(shape.items, this.context.warn);
    return [shape, item]
      .flatMap((member) => [member, ...branchesOf(member, this.context)])
      .some((member) => isOnly(member, 'object'));
  }

  private encodingOf({ name }: Field): JsonObject {
    return asObject(own(asObject(this.media.definition.encoding), name));
  }

  private typeOf(field: Field): string {
    return clip(asText(this.encodingOf(field).contentType), MAX_TYPE_CHARS);
  }

  private isSignIn({ name, description }: Field): boolean {
    if (this.context.binding(name) || !this.security.repeats('form', name, description)) return false;
    this.context.warn(signInWarning(name, 'form'));
    return true;
  }
}
