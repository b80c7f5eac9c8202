import type { Changes } from '../../common/changes.js';
import type { JsonObject } from '../../common/json.js';
import { type Json } from '../../common/json.js';
import type { VariableInput } from '../../platform/secrets/variables.js';
import type {
  DataType,
  Header,
  Inputs,
  Parameter,
  RequestTemplate,
  Source,
} from '../../templates/definition.js';

export const TOOL_TYPES = ['API_CALL', 'PYTHON'] as const;
export const TOOL_STATUSES = ['ACTIVE', 'PAUSED', 'ARCHIVED'] as const;
export type ToolType = (typeof TOOL_TYPES)[number];
export type ToolStatus = (typeof TOOL_STATUSES)[number];

/** What every kind of tool has, in columns of its own. */
export interface ToolSettings {
  name: string;
  description: string;
  status: ToolStatus;
  tags: string[];
  credentialId: number | null;
  repeatLimit: number | null;
  allowDuplicateCalls: boolean;
  timeoutMs: number;
  retries: number;
  responseFilter: string | null;
  maxResultChars: number;
}

export const DEFAULT_SETTINGS: ToolSettings = {
  name: '',
  description: '',
  status: 'ACTIVE',
  tags: [],
  credentialId: null,
  repeatLimit: null,
  allowDuplicateCalls: true,
  timeoutMs: 30_000,
  retries: 0,
  responseFilter: null,
  maxResultChars: 50_000,
};

interface Checked extends Inputs {
  warnings: string[];
  /** Arguments that are marked secret, or fill a place such as `Authorization`. */
  secretArguments: string[];
}

export interface HttpDefinition extends Checked, RequestTemplate {
  type: 'API_CALL';
}

export interface PythonDefinition extends Checked {
  type: 'PYTHON';
  moduleId: number;
  file: string;
  function: string;
  /** The texts as the code last gave them. Where the tool's own differ, a person changed them. */
  fromCode: { description: string; arguments: Record<string, string | undefined>; variables: string[] };
}

/** What a tool does. It is encrypted whole, so a token is safe wherever in it someone types one. */
export type Definition = HttpDefinition | PythonDefinition;

/** How a tool was imported, so that the next import can do the same and tell what a person changed. */
export interface Imported {
  operation: string;
  description: string;
  headerKeys: string[];
  options: { baseUrl?: string; bind?: Record<string, { environment: string } | { value: Json }> };
}

/** A tool before it is stored. */
export interface ToolDraft<D extends Definition = Definition> extends ToolSettings {
  definition: D;
}

export interface Tool<D extends Definition = Definition> extends ToolDraft<D> {
  id: number;
  callName: string;
  revision: number;
  imported: Imported | null;
  createdAt: Date;
  updatedAt: Date;
}

export interface ArgumentInput {
  name: string;
  dataType: DataType | 'DECIMAL';
  description?: string | null;
  required?: boolean | null;
  defaultValue?: string | null;
  schema?: JsonObject | null;
  secret?: boolean | null;
}

export type ParameterInput = Header & Changes<Pick<Parameter, 'style' | 'explode'>>;

export type ToolInput = Changes<
  ToolSettings &
    Pick<RequestTemplate, 'method' | 'url' | 'headers' | 'body'> &
    Pick<PythonDefinition, 'moduleId' | 'file' | 'function'> & {
      type: ToolType;
      callName: string;
      queryParams: ParameterInput[];
      form: ParameterInput[];
      arguments: ArgumentInput[];
      environment: (VariableInput & { source?: Source | null })[];
    }
>;
