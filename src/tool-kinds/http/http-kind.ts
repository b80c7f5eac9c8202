import type { CommonDefinition } from '../../catalog/tools/tool.js';
import type { Changes } from '../../common/changes.js';
import { type Header, isRead, type Parameter, type RequestTemplate } from '../../templates/definition.js';
import { findSecrets } from '../../templates/secret-places.js';
import type { ToolKind } from '../tool-kind.js';
import { HttpBuilder } from './build-http-tool.js';
import { HttpExecutor } from './http-executor.js';

export interface HttpDefinition extends CommonDefinition, RequestTemplate {
  type: 'API_CALL';
}

export type ParameterInput = Header & Changes<Pick<Parameter, 'style' | 'explode'>>;

declare module '../../catalog/tools/tool.js' {
  interface Definitions {
    API_CALL: HttpDefinition;
  }
  interface KindFields extends Pick<RequestTemplate, 'method' | 'url' | 'headers' | 'body'> {
    queryParams: ParameterInput[];
    form: ParameterInput[] | null;
  }
}

/** A templated HTTP request. */
export const httpKind: ToolKind<HttpDefinition> = {
  required: ['name', 'method', 'url'],
  show(definition, mayEdit) {
    const { method, url, headers, queryParams, body, form } = mayEdit
      ? definition
      : findSecrets(definition).hidden;
    return { method, url, headers, queryParams, body, form };
  },
  secretPlaces: (definition) => findSecrets(definition).names,
  impactOf({ method }) {
    if (method === 'DELETE') return 'DELETES';
    return isRead(method) ? 'READS' : 'WRITES';
  },
  builder: HttpBuilder,
  executor: HttpExecutor,
};
