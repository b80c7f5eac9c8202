import { Select, type SelectProps } from '@mantine/core';
import type { ReactNode } from 'react';
import { useCredentials } from '../api/catalogue';
import { type Field, reference } from './field';
import { byName } from './options';

type Props = Pick<SelectProps, 'description'> & { field: Field<{ credentialId?: number | null }> };

export function CredentialSelect({ field, description }: Props): ReactNode {
  return (
    <Select
      label="Credential"
      placeholder="None"
      description={description}
      data={byName(useCredentials().data)}
      nothingFoundMessage="Add one under Settings"
      clearable
      {...reference(field, 'credentialId')}
    />
  );
}
