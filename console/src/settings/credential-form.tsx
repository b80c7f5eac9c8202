import { Checkbox, NativeSelect, TagsInput, TextInput } from '@mantine/core';
import type { Schemas } from '@toolyard/sdk';
import { type ReactNode, useState } from 'react';
import { RateLimitFields } from '../approvals/rule-fields';
import { at, type Field, flag, list, text } from '../forms/field';
import { labelled } from '../forms/options';
import { DialogForm } from '../forms/page-form';
import { SecretInput } from '../forms/secret-input';
import { useDraft } from '../forms/use-draft';
import { Warnings } from '../ui/notices';
import { LackingSecrets } from '../ui/withheld';
import { detailsOf } from '../api/hooks';
import { AwsFields, CONSENT_FIELDS, GRANT_FIELDS, SignInOptions } from './sign-in-options';

type CredentialDraft = Schemas['CreateCredential'];
type Type = CredentialDraft['type'];

export const CREDENTIAL_TYPES = {
  BEARER: 'Bearer token',
  API_KEY: 'API key',
  BASIC: 'User name and password',
  OAUTH2: 'OAuth 2',
  AWS_SIGV4: 'AWS signature',
  NONE: 'Certificates only',
};
const FIELDS: Record<Type, (keyof CredentialDraft)[]> = {
  BEARER: ['token'],
  API_KEY: ['in', 'key', 'value'],
  BASIC: ['username', 'password'],
  OAUTH2: [
    'tokenUrl',
    'clientId',
    'clientSecret',
    'clientAuthentication',
    'scopes',
    'refreshToken',
    ...GRANT_FIELDS,
    ...CONSENT_FIELDS,
  ],
  AWS_SIGV4: ['accessKeyId', 'secretAccessKey', 'sessionToken', 'region', 'service'],
  NONE: [],
};
// What each user gives, where the credential is per user.
const USERS_OWN = [
  'token',
  'value',
  'username',
  'password',
  'refreshToken',
  'accessKeyId',
  'secretAccessKey',
  'sessionToken',
];
const NEW_CREDENTIAL: CredentialDraft = {
  name: '',
  type: 'BEARER',
  origins: [],
  in: 'HEADER',
  clientAuthentication: 'BASIC',
};

const SECRET_MISSING =
  'An apply or a revert left this credential without a secret. Whatever uses it fails until you give it here.';

/** The draft keeps what was typed for every type. Only the chosen type's fields are sent. */
function toBody({
  name,
  type,
  origins,
  tls,
  rateLimit,
  perUser,
  ...signIn
}: CredentialDraft): CredentialDraft {
  const own = Object.entries(signIn).filter(
    ([field]) =>
      FIELDS[type].includes(field as keyof CredentialDraft) &&
      !(perUser ? USERS_OWN : ['returnUrl']).includes(field),
  );
  return { name, type, origins, tls, rateLimit, perUser, ...Object.fromEntries(own) };
}

// A password may be empty, and so is a public client's secret. A client that signs with a key has none.
function withEmptySecrets(credential: CredentialDraft): CredentialDraft {
  const { type, password = '', clientSecret = '' } = credential;
  return {
    ...credential,
    ...(type === 'BASIC' && !credential.perUser && { password }),
    ...(type === 'OAUTH2' && !credential.privateKey && { clientSecret }),
  };
}

interface Props {
  stored?: Schemas['Credential'];
  close: () => void;
}

export function CredentialForm({ stored, close }: Props): ReactNode {
  const [force, setForce] = useState(false);
  const draft = useDraft({
    toBody,
    creating: {
      blank: NEW_CREDENTIAL,
      create: (client, body) => client.credentials.create(withEmptySecrets(body)),
    },
    editing: {
      stored,
      toDraft: toBody,
      read: (client, { id }) => client.credentials.get(id),
      update: (client, { id }, changes) => client.credentials.update(id, { ...changes, force }),
    },
    notice: 'Credential saved',
    onSaved: close,
  });
  return (
    <DialogForm draft={draft} submit="Save credential" onCancel={close}>
      <Warnings warnings={stored?.hasValue === false ? [SECRET_MISSING] : []} />
      <LackingSecrets fields={{ tokenUrl: draft.value.tokenUrl }} />
      <div className="field-row">
        <TextInput label="Name" withAsterisk data-autofocus {...text(draft, 'name')} />
        <NativeSelect
          label="Type"
          data={labelled(CREDENTIAL_TYPES)}
          disabled={Boolean(stored)}
          value={draft.value.type}
          onChange={({ target }) => draft.set({ ...draft.value, type: target.value as Type })}
        />
      </div>
      <TagsInput
        label="Origins"
        withAsterisk
        placeholder="https://api.example.com"
        description={`The only places it is sent to. ${draft.value.perUser ? "Adding one later deletes its users' grants." : 'To add one later, give the secret again.'}`}
        {...list(draft, 'origins')}
      />
      <Checkbox
        label="Each user signs in with their own account"
        description="It then holds no sign-in of its own. This cannot change later."
        disabled={Boolean(stored)}
        {...flag(draft, 'perUser')}
      />
      <SignInFields draft={draft} stored={stored} />
      <RateLimitFields field={at(draft, 'rateLimit')} />
      <SignInOptions draft={draft} stored={stored} />
      {(force || detailsOf(draft.problems.error).reason === 'has_grants') && (
        <Checkbox
          label="Force this change, and delete its users' grants"
          color="red.9"
          checked={force}
          onChange={({ target }) => setForce(target.checked)}
        />
      )}
    </DialogForm>
  );
}

function SignInFields({
  draft,
  stored,
}: { draft: Field<CredentialDraft> } & Pick<Props, 'stored'>): ReactNode {
  const { perUser } = draft.value;
  const secret = (label: string, key: 'token' | 'value' | 'password' | 'clientSecret'): ReactNode =>
    (!perUser || key === 'clientSecret') && (
      <SecretInput
        label={label}
        field={at(draft, key)}
        isStored={stored?.hasValue}
        placeholder={stored && 'Type the secret'}
      />
    );
  switch (draft.value.type) {
    case 'BEARER':
      return secret('Token', 'token');
    case 'API_KEY':
      return (
        <div className="field-row">
          <NativeSelect
            label="Sent as"
            data={labelled({ HEADER: 'A header', QUERY: 'A query parameter' })}
            {...text(draft, 'in')}
          />
          <TextInput label="Named" placeholder="X-Api-Key" {...text(draft, 'key')} />
          {secret('Key', 'value')}
        </div>
      );
    case 'BASIC':
      return (
        !perUser && (
          <div className="field-row">
            <TextInput label="User name" autoComplete="off" {...text(draft, 'username')} />
            {secret('Password', 'password')}
          </div>
        )
      );
    case 'AWS_SIGV4':
      return <AwsFields draft={draft} stored={stored} />;
    case 'NONE':
      return null;
    case 'OAUTH2':
      return (
        <>
          <TextInput label="Token URL" {...text(draft, 'tokenUrl')} />
          <div className="field-row">
            <TextInput label="Client id" autoComplete="off" {...text(draft, 'clientId')} />
            {secret('Client secret', 'clientSecret')}
            <NativeSelect
              label="Sent in"
              data={labelled({ BASIC: 'A Basic header', BODY: 'The body' })}
              {...text(draft, 'clientAuthentication')}
            />
          </div>
          <TagsInput label="Scopes" splitChars={[' ', ',']} {...list(draft, 'scopes')} />
          {!perUser && (
            <SecretInput
              label="Refresh token"
              description="Without one or an authorization URL, the client credentials grant is used."
              field={at(draft, 'refreshToken')}
              isStored={stored?.hasRefreshToken}
              canClear
            />
          )}
        </>
      );
  }
}
