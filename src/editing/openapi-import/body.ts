import { isJsonObject, type JsonObject, stringifyJson, toText } from '../../common/json.js';
import { MULTIPART } from '../../templates/compile-multipart.js';
import type { Parameter } from '../../templates/definition.js';
import type { Context } from './context.js';
import { Unsupported } from './errors.js';
import { type Media, rankMedia } from './media-type.js';
import { signInWarning } from './parameters.js';
import type { Security } from './security.js';
import { toEntries, toJsonEntries, withoutNull } from './serialization.js';
import { isOnly, propertiesOf, type Shape } from './shape.js';
import { ANYTHING } from './shapes.js';
import type { Field, ToolInputs } from './tool-inputs.js';
import { asObject, asText, isTrue, own } from './values.js';

const BYTES = /octet-stream|^(?:image|audio|video)\//;

export interface Body {
  /** Absent where a file's own type is sent. */
  contentType?: string;
  body?: string;
  form?: Parameter[];
}

/** Writes a request body as a template: an object's properties as arguments, anything else as one `body`. */
export class BodyWriter {
  constructor(
    private readonly requestBody: JsonObject,
    private readonly security: Security,
    private readonly inputs: ToolInputs,
    private readonly context: Context,
  ) {}

  write(): Body | undefined {
    const offered = rankMedia(asObject(this.requestBody.content));
    this.context.effort.spend(offered.length * 10);
    // Where a body may also be multipart, that is usually the only way to attach its files.
    const withFiles = offered.find((other) => other.kind === 'multipart' && this.filesOf(other).length > 0);
    const [first] = offered;
    const media = first?.kind === 'form' ? (withFiles ?? first) : first;
    if (!media) return undefined;
    const shape = this.context.shapes.of(media.definition.schema);
    const written = this.content(media, shape);
    if (withFiles && withFiles !== media)
      this.context.warn('Files can be attached only in a multipart body, and the tool sends JSON');
    return written && { contentType: media.contentType, ...written };
  }

  private content(media: Media, shape: Shape): Partial<Body> | undefined {
    const isBytes = media.kind === 'other' && (!media.definition.schema || BYTES.test(media.contentType));
    if (isBytes || (shape.binary && media.kind !== 'text')) return this.wholeFile(shape, media);
    switch (media.kind) {
      case 'json':
        return { body: this.json(shape) };
      case 'form':
      case 'multipart':
        return this.form(shape, media);
      case 'text':
        return { body: this.text(shape, media) };
      case 'xml':
        throw new Unsupported('Its body is XML only, which cannot be filled from a schema');
      case 'other':
        if (isOnly(shape, 'string')) return { body: this.text(shape, media) };
        throw new Unsupported(`Its body is ${media.contentType}, which cannot be filled from a schema`);
    }
  }

  private wholeFile(shape: Shape, { contentType, isRange }: Media): Body {
    if (contentType.startsWith('multipart/'))
      throw new Unsupported(`Its body is ${contentType}, and the document names none of its parts`);
    const isOpen = isRange || Object.keys(asObject(this.requestBody.content)).length > 1;
    return {
      contentType: isOpen ? undefined : contentType,
      body: this.inputs.file({ ...this.whole(shape), required: true }),
    };
  }

  private json(shape: Shape): string {
    const fields = this.isRecord(shape) ? this.fields(shape) : [];
    if (fields.length === 0 && shape.properties.size > 0 && this.isRecord(shape)) return '{}';
    if (fields.length === 0 || fields.length > this.inputs.room) return this.jsonValue(this.whole(shape));
    if (shape.additional === true)
      this.context.warn('Only the body properties that the document lists are arguments');
    // A brace in a key is escaped, so that it cannot start a placeholder.
    const keyOf = ({ name }: Field): string => JSON.stringify(name).replaceAll('{', '\\u007b');
    return `{${fields.map((field) => `${keyOf(field)}:${this.jsonValue(field)}`).join(',')}}`;
  }

  private jsonValue(field: Field): string {
    const filling = this.inputs.fill(field);
    if ('value' in filling) return stringifyJson(filling.value);
    if (filling.isVariable && !isOnly(field.shape, 'string')) {
      this.context.warn(`"${field.name}" comes from a variable, so the body holds it as a string`);
    }
    return filling.placeholder;
  }

  private text(shape: Shape, { contentType }: Media): string {
    const text = isOnly(shape, 'string') ? shape : { ...ANYTHING, types: ['string'] };
    const filling = this.inputs.fill({ ...this.whole(text), hint: `Sent as ${contentType}.` });
    return 'value' in filling ? toText(filling.value) : filling.placeholder;
  }

  private form(shape: Shape, { definition, kind }: Media): Partial<Body> | undefined {
    const all = this.fields(this.withAlternatives(shape));
    const files = all.filter((field) => this.isFile(field));
    if (all.length === 0 && shape.additional !== false && (kind === 'multipart' || definition.schema)) {
      const map = this.whole({ ...shape, types: ['object'] });
      return { form: toEntries(map, { style: 'form', explode: true }, this.inputs) };
    }
    const form = all
      .filter((field) => !this.isSignIn(field))
      .flatMap((given) => {
        const field = withoutNull(given);
        if (files.includes(given)) return this.filePart(field);
        const encoding = asObject(own(asObject(definition.encoding), field.name));
        const isJson =
          !encoding.style && asText(encoding.contentType).includes('json') && !isOnly(field.shape, 'string');
        return isJson ? toJsonEntries(field, this.inputs) : toEntries(field, encoding, this.inputs);
      });
    // A document may declare files in a form-encoded body, which cannot carry them.
    return form.length > 0
      ? { form, ...(files.length > 0 && kind === 'form' && { contentType: MULTIPART }) }
      : undefined;
  }

  private filePart(field: Field): Parameter {
    if (field.shape.items) this.context.warn(`"${field.name}" takes several files, and the tool sends one`);
    return { key: field.name, value: this.inputs.file(field) };
  }

  /** A form is flat, so the fields of all its alternatives become optional ones. */
  private withAlternatives(shape: Shape): Shape {
    const properties = new Map(shape.properties);
    for (const branch of this.branches(shape)) {
      this.context.effort.spend(branch.properties.size);
      for (const [name, schema] of branch.properties) {
        const other = properties.get(name);
        properties.set(name, other ? { anyOf: [other, schema] } : schema);
      }
    }
    return { ...shape, properties };
  }

  /** Whether its properties say it all. Alternatives that only say which are required do not count. */
  private isRecord(shape: Shape): boolean {
    const isMap = isJsonObject(shape.additional) && Object.keys(shape.additional).length > 0;
    const isUnion = this.branches(shape).some((branch) => branch.properties.size > 0 || branch.alternatives);
    return isOnly(shape, 'object') && !isMap && !isUnion;
  }

  private fields(parent: Shape): Field[] {
    if (parent.properties.size === 0) return [];
    this.context.effort.spend(parent.properties.size * 10);
    return [...propertiesOf(parent)].flatMap(([name, schema]) => {
      const shape = this.context.shapes.orAnything(schema, this.context.warn);
      if (shape.readOnly) return [];
      const { description = '', secret } = shape;
      return [{ name, place: 'body', shape, required: parent.required.has(name), description, secret }];
    });
  }

  private whole(shape: Shape): Field {
    const description = asText(this.requestBody.description) || (shape.description ?? '');
    const required = isTrue(this.requestBody.required) || shape.required.size > 0;
    // Servers take a body of `null` for a missing one.
    return withoutNull({ name: 'body', place: 'request', shape, required, description });
  }

  private isSignIn({ name, description }: Field): boolean {
    if (this.context.binding(name) || !this.security.repeats('form', name, description)) return false;
    this.context.warn(signInWarning(name, 'form'));
    return true;
  }

  private isFile({ shape }: Field): boolean {
    const item = this.context.shapes.orAnything(shape.items, this.context.warn);
    const branches = this.branches(shape);
    return Boolean(
      shape.binary || item.binary || (branches.length > 0 && branches.every(({ binary }) => binary)),
    );
  }

  private filesOf({ definition }: Media): Field[] {
    const shape = this.context.shapes.orAnything(definition.schema, this.context.warn);
    return this.fields(this.withAlternatives(shape)).filter((field) => this.isFile(field));
  }

  private branches({ alternatives = [] }: Shape): Shape[] {
    return alternatives.map((schema) => this.context.shapes.orAnything(schema, this.context.warn));
  }
}
