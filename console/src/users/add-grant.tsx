import { NativeSelect, Text, TextInput } from '@mantine/core';
import type { Schemas } from '@toolyard/sdk';
import { type ReactNode, useState } from 'react';
import { useCredentials } from '../api/catalogue';
import { at, type Field, text } from '../forms/field';
import { byName } from '../forms/options';
import { DialogForm } from '../forms/page-form';
import { CertificateInput, PrivateKeyInput } from '../forms/pem-input';
import { SecretInput } from '../forms/secret-input';
import { useDraft } from '../forms/use-draft';
import { Action } from '../ui/action';
import { Dialog } from '../ui/dialog';
import { Loaded } from '../ui/loaded';
import { ConnectForm } from './connect';

type Credential = Schemas['Credential'];
type Grant = Schemas['PutGrant'];

const SECRETS: Record<Credential['type'], { [Key in Exclude<keyof Grant, 'tls'>]?: string }> = {
  BEARER: { token: 'Token' },
  API_KEY: { value: 'Key' },
  BASIC: { username: 'User name', password: 'Password' },
  OAUTH2: { refreshToken: 'Refresh token', token: 'Access token' },
  AWS_SIGV4: {
    accessKeyId: 'Access key id',
    secretAccessKey: 'Secret access key',
    sessionToken: 'Session token',
  },
  NONE: {},
};

interface Chosen {
  userId?: string;
  credentialId?: number;
}

/** It asks for whichever of the user and the credential is not given. */
export function AddGrant(chosen: Chosen): ReactNode {
  return (
    <Dialog
      title="Connect an account"
      opener={(open) => (
        <Action variant="default" size="xs" w="fit-content" onClick={open}>
          Connect an account
        </Action>
      )}
    >
      {(close) => <Choice {...chosen} close={close} />}
    </Dialog>
  );
}

function Choice({ close, ...given }: Chosen & { close: () => void }): ReactNode {
  const [userId, setUserId] = useState(given.userId ?? '');
  const [credentialId, setCredentialId] = useState(given.credentialId);
  return (
    <Loaded query={useCredentials()}>
      {(all) => {
        const credentials = all.filter(({ perUser }) => perUser);
        const credential = credentials.find(({ id }) => id === credentialId) ?? credentials[0];
        if (!credential) return <Text>No credential is for each user yet. Create one in Settings.</Text>;
        const props = { credentialId: credential.id, userId, close };
        return (
          <>
            <div className="field-row">
              <TextInput
                label="User id"
                data-autofocus
                readOnly={given.userId !== undefined}
                value={userId}
                onChange={({ target }) => setUserId(target.value)}
              />
              <NativeSelect
                label="Credential"
                data={byName(credentials)}
                value={credential.id}
                onChange={({ target }) => setCredentialId(Number(target.value))}
              />
            </div>
            {/* A link is made for one user. Typed secrets outlast a correction of the id. */}
            <div hidden={!userId}>
              {credential.authorizationUrl ? (
                <ConnectForm key={`${credential.id} ${userId}`} {...props} />
              ) : (
                <SecretsForm key={credential.id} type={credential.type} {...props} />
              )}
            </div>
          </>
        );
      }}
    </Loaded>
  );
}

function SecretsForm({
  userId,
  credentialId,
  type,
  close,
}: Required<Chosen> & { type: Credential['type']; close: () => void }): ReactNode {
  const draft = useDraft({
    // A password may be empty.
    toBody: (grant: Grant) => ({ ...grant, ...(type === 'BASIC' && { password: grant.password ?? '' }) }),
    creating: { blank: {}, create: (client, grant) => client.users.putGrant(userId, credentialId, grant) },
    notice: 'Grant saved',
    onSaved: close,
  });
  const tls: Field<Schemas['TlsInput']> = { ...at(draft, 'tls'), value: draft.value.tls ?? {} };
  return (
    <DialogForm draft={draft} submit="Save grant" onCancel={close}>
      {Object.entries(SECRETS[type]).map(([key, label]) =>
        key === 'username' ? (
          <TextInput key={key} label={label} autoComplete="off" {...text(draft, key)} />
        ) : (
          <SecretInput key={key} label={label} field={at(draft, key as 'token')} />
        ),
      )}
      {type === 'NONE' && (
        <>
          <CertificateInput label="Client certificate" field={at(tls, 'certificate')} />
          <PrivateKeyInput label="Client key" field={at(tls, 'privateKey')} />
        </>
      )}
    </DialogForm>
  );
}
