import { Button, FileButton, Group, Stack, Text } from '@mantine/core';
import { IconPaperclip } from '@tabler/icons-react';
import { type Schemas, ToolyardError } from '@toolyard/sdk';
import { type ReactNode, useRef } from 'react';
import { useWrite } from '../api/hooks';
import { Action } from '../ui/action';
import { Copy } from '../ui/code-block';
import { download } from '../ui/download';
import { count, revealHidden } from '../ui/format';
import { Failure } from '../ui/notices';

type FileInfo = Schemas['FileInfo'];

/** A run's files, each under the argument that it fills or its place in the result. */
export function Files({ files }: { files: [label: string, file: FileInfo][] }): ReactNode {
  return files.map(([label, file]) => <FileRow key={label} label={label} file={file} />);
}

export function ResultFiles({
  file,
  embeddedFiles = [],
}: {
  file?: FileInfo;
  embeddedFiles?: FileInfo[];
}): ReactNode {
  return (
    <Files
      files={file ? [['Output', file]] : embeddedFiles.map((each, index) => [`File ${index + 1}`, each])}
    />
  );
}

function FileRow({
  label,
  file: { id, name, contentType, size },
}: {
  label: string;
  file: FileInfo;
}): ReactNode {
  const save = useWrite(async (client) => download(await (await client.files.download(id)).blob(), name));
  const isGone = save.error instanceof ToolyardError && save.error.code === 'not_found';
  return (
    <Stack gap={4} role="group" aria-label={`${label}: ${name}`}>
      <Group gap="xs" wrap="nowrap">
        <div style={{ minWidth: 0, flex: 1 }}>
          <Text className="user-text">
            {label}: {revealHidden(name)}
          </Text>
          <Text size="xs" c="dimmed" className="user-text">
            {contentType} · {count(size, 'byte')} · {id}
          </Text>
        </div>
        <Copy what="handle" text={id} />
        <Action
          needs="decide"
          variant="default"
          size="xs"
          loading={save.isPending}
          onClick={() => save.run()}
        >
          Download
        </Action>
      </Group>
      {isGone ? (
        <Text c="dimmed">It has been deleted, as files are after a day.</Text>
      ) : (
        <Failure error={save.error} />
      )}
    </Stack>
  );
}

interface UploadProps {
  sessionId?: string;
  onUploaded: (file: FileInfo) => void;
  children: string;
}

export function UploadButton({ sessionId, onUploaded, children }: UploadProps): ReactNode {
  const reset = useRef<() => void>(null);
  const upload = useWrite((client, file: File) => client.files.upload(file, { sessionId }), {
    onSuccess: onUploaded,
  });
  const take = (file: File | null): void => {
    if (file) upload.run(file);
    // Otherwise the browser would not report the same file being chosen again.
    reset.current?.();
  };
  return (
    <div>
      <FileButton onChange={take} resetRef={reset}>
        {(props) => (
          <Button
            {...props}
            variant="default"
            size="xs"
            leftSection={<IconPaperclip size={14} />}
            loading={upload.isPending}
          >
            {children}
          </Button>
        )}
      </FileButton>
      <Failure error={upload.error} />
    </div>
  );
}
