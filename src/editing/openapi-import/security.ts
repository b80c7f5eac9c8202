import type { JsonObject } from '../../common/json.js';
import type { Api } from './api.js';
import { Unsupported } from './errors.js';
import { asList, asObject, asText, own } from './values.js';

const TOKEN_NAME = /^(?:access_|auth_|oauth_)?token$/i;
const TOKEN_DESCRIPTION = /^(?!.*(?:revo[kc]|introspect))(?:\S+ ){0,3}(?:auth\w*|access|oauth|bearer) token/i;

export interface Advice {
  text: string;
  /** It says which credential to create, so it is of no use once the tools have one. */
  isCredential: boolean;
}

/** The ways to sign in to one operation, as credentials. */
export class Security {
  /** Any one will do. Each lists schemes that are needed together. */
  private readonly alternatives: { name: string; scheme: JsonObject }[][];
  private readonly declared: JsonObject;

  constructor(
    private readonly api: Api,
    definition: JsonObject,
  ) {
    const { root, effort } = api;
    this.declared = asObject(asObject(root.components).securitySchemes ?? root.securityDefinitions);
    effort.spend(Object.keys(this.declared).length);
    // Many documents declare schemes and never say where they apply.
    const implied = Object.keys(this.declared).map((name) => ({ [name]: [] }));
    this.alternatives = asList(definition.security ?? root.security ?? implied).map((requirement) =>
      Object.keys(asObject(requirement)).map((name) => {
        effort.spend(10);
        return { name, scheme: this.scheme(name) };
      }),
    );
  }

  /** The API keys that the operation takes, as parameters. */
  keys(): JsonObject[] {
    return this.alternatives.flat().flatMap(({ scheme }) => (scheme.type === 'apiKey' ? [scheme] : []));
  }

  /** Whether a parameter or form field only carries what a credential supplies. */
  repeats(place: string, name: string, description: string): boolean {
    if (place === 'path') return false;
    if (place === 'header' && name.toLowerCase() === 'authorization') return true;
    const declared = Object.keys(this.declared).map((key) => this.scheme(key));
    this.api.effort.spend(declared.length);
    if (declared.some((scheme) => isKey(scheme, place, name))) return true;
    // Elsewhere than in a header, a `token` may as well be a cursor, an invitation or one to revoke.
    if (!TOKEN_NAME.test(name) || !(place === 'header' || TOKEN_DESCRIPTION.test(description.slice(0, 300))))
      return false;
    return this.alternatives.flat().some(({ scheme }) => isBearer(scheme));
  }

  /** What the user has to create, leaving out the keys that `bind` supplies. */
  advice(origin: string, isBound: (name: string) => boolean): Advice[] {
    return this.alternatives.flatMap((together) => {
      const open = together.filter(({ scheme }) => scheme.type !== 'apiKey' || !isBound(asText(scheme.name)));
      const advice = open.map(({ name, scheme }) => ({
        text: `Security scheme "${name}": ${this.credential(scheme, origin)}`,
        isCredential: true,
      }));
      if (open.length < 2) return advice;
      const names = open.map(({ name }) => `"${name}"`).join(' and ');
      return [
        ...advice,
        {
          text: `Schemes ${names} are needed together. A tool has one credential, so bind the other keys`,
          isCredential: false,
        },
      ];
    });
  }

  private scheme(name: string): JsonObject {
    try {
      return this.api.references.resolve(own(this.declared, name));
    } catch (error) {
      if (error instanceof Unsupported) return {};
      throw error;
    }
  }

  private credential(scheme: JsonObject, origin: string): string {
    const create = (what: string): string => `create a credential of type ${what}, for ${origin}`;
    const name = asText(scheme.name);
    const http = scheme.type === 'basic' ? 'basic' : asText(scheme.scheme).toLowerCase();
    if (scheme.type === 'apiKey') {
      if (scheme.in === 'cookie')
        return create(`API_KEY with in HEADER, key "Cookie" and value "${name}=<key>"`);
      return create(`API_KEY with in ${scheme.in === 'query' ? 'QUERY' : 'HEADER'} and key "${name}"`);
    }
    if (http === 'basic') return create('BASIC');
    const tokenUrl = tokenUrlOf(scheme);
    if (tokenUrl)
      return create(oauth(scheme, URL.parse(tokenUrl, URL.parse(origin)?.href)?.href ?? tokenUrl));
    if (isBearer(scheme)) return create('BEARER');
    if (!scheme.type) return 'the document does not define it';
    return `no type of credential supports ${http || asText(scheme.type)}`;
  }
}

function isKey(scheme: JsonObject, place: string, name: string): boolean {
  if (scheme.type !== 'apiKey' || scheme.in !== place) return false;
  return place === 'header' ? asText(scheme.name).toLowerCase() === name.toLowerCase() : scheme.name === name;
}

function isBearer({ type, scheme }: JsonObject): boolean {
  return type === 'oauth2' || type === 'openIdConnect' || asText(scheme).toLowerCase() === 'bearer';
}

function tokenUrlOf(scheme: JsonObject): string {
  const { clientCredentials, authorizationCode, password } = asObject(scheme.flows);
  const flow = asObject(clientCredentials ?? authorizationCode ?? password ?? scheme);
  return asText(flow.tokenUrl);
}

function oauth(scheme: JsonObject, tokenUrl: string): string {
  const unattended = scheme.flow === 'application' || asObject(scheme.flows).clientCredentials;
  return `OAUTH2 with tokenUrl ${tokenUrl}${unattended ? '' : ' and a refreshToken (or BEARER with an access token)'}`;
}
