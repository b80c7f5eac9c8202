import { Button, FileButton, Group, TextInput } from '@mantine/core';
import { IconPlus, IconUpload } from '@tabler/icons-react';
import type { Schemas } from '@toolyard/sdk';
import { type ReactNode, useState } from 'react';
import { SourceEditor } from '../editors/source-editor';
import { bind, type Field, itemsOf, text } from '../forms/field';
import { Editable } from '../forms/page-form';
import { Action } from '../ui/action';
import { Warnings } from '../ui/notices';
import { Section } from '../ui/page';

type SourceFile = Schemas['File'];

/** The open file, and a line to go to. */
export interface Place {
  index: number;
  jumpTo?: { line: number };
}

interface Props {
  files: Field<SourceFile[]>;
  alerts?: Schemas['Alert'][];
  place: Place;
  onPlace: (place: Place) => void;
}

const EXAMPLE = `def add(a: int, b: int) -> int:
    """Add two numbers."""
    return a + b`;

async function readText(file: File): Promise<SourceFile | undefined> {
  try {
    return {
      name: file.name,
      content: new TextDecoder('utf-8', { fatal: true }).decode(await file.arrayBuffer()),
    };
  } catch {
    return undefined;
  }
}

function unusedName(files: SourceFile[], number = files.length + 1): string {
  const name = `file_${number}.py`;
  return files.some((file) => file.name === name) ? unusedName(files, number + 1) : name;
}

export function CodeStep({ files, alerts, place, onPlace }: Props): ReactNode {
  const [unread, setUnread] = useState<string[]>([]);
  const index = Math.min(place.index, files.value.length - 1);
  const file = itemsOf(files)[index];
  const add = (kept: SourceFile[], added: SourceFile[]): void => {
    files.set([...kept, ...added]);
    onPlace({ index: kept.length });
  };
  const upload = async (chosen: File[]): Promise<void> => {
    const read = await Promise.all(chosen.map(readText));
    setUnread(
      chosen
        .filter((_, at) => !read[at])
        .map(({ name }) => `${name} was left out, because it is not UTF-8 text.`),
    );
    const added = read.filter((each) => each !== undefined);
    const isUntouched = files.value.length === 1 && files.value[0]?.content === '';
    if (added.length > 0)
      add(
        isUntouched ? [] : files.value.filter(({ name }) => !added.some((each) => each.name === name)),
        added,
      );
  };
  const actions = (
    <Group gap="xs">
      <Action
        variant="default"
        size="xs"
        leftSection={<IconPlus size={14} />}
        onClick={() => add(files.value, [{ name: unusedName(files.value), content: '' }])}
      >
        New file
      </Action>
      <FileButton
        multiple
        inputProps={{ 'aria-label': 'Files to upload', value: '' }}
        onChange={(chosen) => void upload(chosen)}
      >
        {(props) => (
          <Action {...props} variant="default" size="xs" leftSection={<IconUpload size={14} />}>
            Upload files
          </Action>
        )}
      </FileButton>
    </Group>
  );
  return (
    <Section title="Code" hint="Each top-level function can become a tool." actions={actions}>
      <Warnings warnings={unread} />
      {files.value.length > 1 && (
        <Group gap={6} role="group" aria-label="Files">
          {files.value.map(({ name }, at) => (
            <Button
              key={at}
              size="compact-sm"
              variant={at === index ? 'filled' : 'default'}
              aria-pressed={at === index}
              onClick={() => onPlace({ index: at })}
            >
              {name || 'Unnamed'}
            </Button>
          ))}
        </Group>
      )}
      {file && (
        <>
          <Editable>
            <Group gap="xs" align="flex-start">
              <TextInput aria-label="File name" className="mono" flex={1} {...text(file, 'name')} />
              <Button
                variant="default"
                disabled={files.value.length === 1}
                onClick={() => files.set(files.value.toSpliced(index, 1))}
              >
                Remove file
              </Button>
            </Group>
          </Editable>
          <SourceEditor
            key={`${index}/${files.value.length}`}
            label="File content"
            hideLabel
            minHeight="340px"
            placeholder={EXAMPLE}
            description="Tab indents. To leave the editor, press Escape and then Tab."
            fileName={file.value.name}
            alerts={alerts}
            jumpTo={place.jumpTo}
            {...bind(file, 'content', '')}
          />
        </>
      )}
    </Section>
  );
}
