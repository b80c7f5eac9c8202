import { Text } from '@mantine/core';
import type { Schemas } from '@toolyard/sdk';
import type { ReactNode } from 'react';
import { Request } from '../calls/outcome';
import { IssueList, type Problems } from '../forms/problems';
import { Failure, Warnings } from '../ui/notices';
import { rewordIssue } from '../ui/wording';
import { isUnnamedRow } from './trial';

interface Props {
  preview?: Schemas['Preview'];
  hasUrl: boolean;
  /** Why the tool, as it stands in the form, would be refused. */
  problems: Problems;
  /** Whether the form already shows why a save was refused. */
  isRefused: boolean;
}

export function RequestPreview({ preview, hasUrl, problems, isRefused }: Props): ReactNode {
  if (!hasUrl) return <Text c="dimmed">Type a URL, and the request appears here.</Text>;
  if (problems.error) return <Failure error={problems.error} />;
  if (problems.issues.length > 0) {
    const wanted = problems.issues.every(isUnnamedRow)
      ? 'each row has a name'
      : 'the mistakes in the form are mended';
    return (
      <div>
        <Text c="dimmed">The request appears here once {wanted}.</Text>
        {!isRefused && <IssueList issues={problems.unplaced.filter((issue) => !isUnnamedRow(issue))} />}
      </div>
    );
  }
  if (!preview) return null;
  return (
    <>
      <Request label="Request preview" request={preview.request} />
      {preview.request && (
        <Text size="xs" c="dimmed" mt={-6}>
          Secrets are masked, and samples fill empty values.
        </Text>
      )}
      <Warnings warnings={preview.issues.length > 0 ? preview.issues.map(rewordIssue) : preview.warnings} />
    </>
  );
}
