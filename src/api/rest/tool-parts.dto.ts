import type { JsonObject } from '../../common/json.js';
import {
  DATA_TYPES,
  type DataType,
  type Source,
  SOURCES,
  type Style,
  STYLES,
} from '../../templates/definition.js';
import { AnyObject, Choice, Flag, Name, Spelled, Text, type TextOptions } from '../http/fields.js';

const NAME: TextOptions = { pattern: [/^[^{}"']+$/, 'free of braces and quotes'] };
const optional = true;

export class HeaderDto {
  @Name('Its name, which may repeat.', { example: 'Authorization' }) key!: string;
  @Text('A template for its value.', { anyCharacter: true, example: 'Bearer {apiKey}' }) value!: string;
}

export class ParameterDto {
  @Name('Its name, which may repeat.', { example: 'fields' }) key!: string;
  @Text('A template for its value.', { anyCharacter: true, example: 'name,email' }) value!: string;
  @Choice(STYLES, 'How an array or object is written, as in OpenAPI.', { optional }) style?: Style | null;
  @Flag('Whether each item is a parameter of its own, as in OpenAPI.', { optional }) explode?: boolean | null;
}

export class ArgumentDto {
  @Name('What `{name}` in a template refers to.', { ...NAME, example: 'contactId' }) name!: string;
  @Name(
    'Write-only. Renames the stored argument of this name, which keeps its secret default and what connections and skills set for it.',
    { optional },
  )
  previousName?: string | null;
  @Choice(
    [...DATA_TYPES, 'DECIMAL'],
    "`FILE` takes a file's handle or a public URL. `ANY` leaves the type to `schema`. `DECIMAL` means `NUMBER`.",
    {
      example: 'STRING',
    },
  )
  dataType!: DataType | 'DECIMAL';
  @Text('Shown to the model.', { optional, max: 10_000, example: "The contact's id in the CRM." })
  description?: string | null;
  @Flag('Whether a call must give it.', { optional, default: true }) required?: boolean | null;
  @Spelled("Sent when a call leaves it out: text, read as `dataType`. A secret argument's is write-only.", {
    optional,
  })
  defaultValue?: string | null;
  @AnyObject('JSON Schema 2020-12 constraints, enforced on each call.', { optional })
  schema?: JsonObject | null;
  @Flag(
    'Masks it, and makes its stored values write-only. By default true where it is named like a secret, or fills a place such as `Authorization`.',
    { optional },
  )
  secret?: boolean | null;
  @Flag('Read-only. Whether a secret argument has a default.', { optional }) hasValue?: boolean | null;
}

export class VariableDto {
  @Name('What `{name}` in a template, or `os.environ`, refers to.', { ...NAME, example: 'apiKey' })
  name!: string;
  @Name('Write-only. Renames the stored variable of this name, which keeps its value.', { optional })
  previousName?: string | null;
  @Text('Write-only for a secret. Leave it out to keep the stored one, or send `null` to clear it.', {
    optional,
    max: 65_536,
  })
  value?: string | null;
  @Flag(
    "By default true where the name says so, as TOKEN, KEY or PASS do, or the value holds a password. Always true where a tool sends it in a secret's place, such as `Authorization`.",
    { optional, example: true },
  )
  secret?: boolean | null;
  @Flag('Read-only. Whether a value is stored.', { optional }) hasValue?: boolean | null;
}

export class ToolVariableDto extends VariableDto {
  @Choice(
    SOURCES,
    '`TOOL` holds its own value. `AGENT` takes it from the agent, the session or the call. By default `TOOL` where a value is given.',
    { optional, example: 'AGENT' },
  )
  source?: Source | null;
  @Flag('Read-only. Whether the Python code reads it with a default.', { optional }) optional?:
    boolean | null;
}
