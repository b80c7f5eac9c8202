import { Stack, TagsInput, TextInput } from '@mantine/core';
import { type ReactNode, useState } from 'react';
import { type Field, list, text } from '../forms/field';
import { Disclosure } from '../ui/disclosure';
import type { ToolDraft } from './tool-draft';

/** Most tools need none of these, so they stay folded until one is set. */
export function ReplyFields({ tool }: { tool: Field<ToolDraft> }): ReactNode {
  const fields = {
    when: text(tool, 'errorWhen'),
    filter: text(tool, 'errorFilter'),
    headers: list(tool, 'exposeHeaders'),
  };
  const [wasSet] = useState(() => Object.values(fields).some(({ value }) => value.length > 0));
  return (
    <Disclosure reveal={wasSet || Object.values(fields).some(({ error }) => Boolean(error))}>
      <summary>Errors and headers in replies</summary>
      <Stack mt="xs">
        <TextInput
          label="Error condition"
          className="mono"
          placeholder="ok == `false`"
          description="A JMESPath expression. Where it holds for a 2xx reply, the run is an error."
          {...fields.when}
        />
        <TextInput
          label="Error filter"
          className="mono"
          placeholder="error.message"
          description="A JMESPath expression, applied to the JSON body of an error."
          {...fields.filter}
        />
        <TagsInput
          label="Exposed headers"
          placeholder="Add a header"
          description="For the model and the caller, who always get Location, the next Link and Retry-After."
          {...fields.headers}
        />
      </Stack>
    </Disclosure>
  );
}
