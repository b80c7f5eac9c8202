import type { CredentialInput } from '../../catalog/credentials/build-credential.js';
import {
  type Credential,
  type CredentialType,
  secretFieldsOf,
  SIGN_IN_FIELDS,
  type SignIn,
} from '../../catalog/credentials/credential.js';
import { parseOrigin } from '../../catalog/credentials/origins.js';
import { secrecyOfBasic } from '../../templates/secret-names.js';
import { hideTyped } from '../../templates/secret-places.js';
import { isSet, WITHHELD } from '../../templates/withheld.js';
import { type Doc, type Form, omitDefaults } from './document.js';

export type CredentialDoc = Omit<CredentialInput, 'name' | 'type' | 'origins'> & {
  name: string;
  type: CredentialType;
  origins: string[];
};

/** The provider may rotate the refresh token at any time, so its digest stands for it. */
export function toCredentialDoc({ name, origins, signIn, refreshTokenDigest }: Credential): CredentialDoc {
  const { required, optional, secret } = SIGN_IN_FIELDS[signIn.type];
  const fields = [...required, ...optional, secret].map(
    (field) => [field, (signIn as unknown as Doc)[field]] as const,
  );
  return omitDefaults({
    name,
    type: signIn.type,
    origins,
    ...Object.fromEntries(fields),
    refreshToken: refreshTokenDigest,
  });
}

/** Whether a credential's secrets would go somewhere that they do not go now. */
export function goesSomewhereNew(wanted: CredentialDoc, current: CredentialDoc): boolean {
  const gainsOrigin = wanted.origins.some(
    (origin) => !current.origins.includes(parseOrigin(origin) ?? origin),
  );
  return gainsOrigin || (wanted.tokenUrl ?? undefined) !== current.tokenUrl;
}

function secretsOf(doc: CredentialDoc): (keyof CredentialDoc)[] {
  const fields = [
    ...secretFieldsOf({ username: '', password: '', ...doc } as SignIn),
    'refreshToken' as const,
  ];
  // Beside a user name that is the key, the password is a filler, without which that could not be told.
  const isFiller =
    fields.includes('username') && !secrecyOfBasic(doc.username ?? '', doc.password ?? '').password;
  return fields.filter((field) => doc[field] && !(field === 'password' && isFiller));
}

export const credentialForm: Form<CredentialDoc> = {
  defaults: {},

  withhold: (doc) => ({
    ...doc,
    ...(doc.tokenUrl && { tokenUrl: hideTyped(doc.tokenUrl, WITHHELD) }),
    ...Object.fromEntries(secretsOf(doc).map((field) => [field, WITHHELD])),
  }),

  settle(given, { current, restore, warn }) {
    const expected = [
      SIGN_IN_FIELDS[given.type].secret,
      ...(current?.type === given.type ? secretsOf(current) : []),
    ];
    const unsaid = expected.filter((field) => given[field] === undefined);
    const wanted = {
      ...given,
      ...Object.fromEntries(unsaid.map((field) => [field, WITHHELD])),
      tokenUrl: restore(given).tokenUrl,
    };
    if (!current) return wanted;

    const kept = expected.filter((field) => wanted[field] === WITHHELD && isSet(current[field]));
    const restored = { ...wanted, ...Object.fromEntries(kept.map((field) => [field, current[field]])) };
    const showsUsername = kept.includes('username') && !secretsOf(restored).includes('username');
    if (kept.length === 0 || !(showsUsername || goesSomewhereNew(wanted, current))) return restored;
    const reason = showsUsername ? 'has a new password' : 'now goes somewhere new';
    warn(
      `Credential "${given.name}" ${reason}, so its secret is cleared. Give ${[...new Set(kept)].join(' and ')} again.`,
    );
    return wanted;
  },
};
