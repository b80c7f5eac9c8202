import './editor.css';
import { EditorView } from '@codemirror/view';
import { Input, useComputedColorScheme } from '@mantine/core';
import CodeMirror, { type Extension, type ReactCodeMirrorProps } from '@uiw/react-codemirror';
import { type ReactNode, useId, useMemo } from 'react';
import { useRefusal } from '../auth/auth';

export interface EditorProps {
  label: string;
  value: string;
  onChange: (value: string) => void;
  error?: ReactNode;
  description?: string;
  placeholder?: string;
  hideLabel?: boolean;
  minHeight?: string;
}

interface Props extends EditorProps, Pick<ReactCodeMirrorProps, 'onCreateEditor'> {
  extensions: Extension;
  /** With line numbers, and Tab to indent. */
  isSource?: boolean;
}

const PLAIN = {
  lineNumbers: false,
  foldGutter: false,
  highlightActiveLine: false,
  highlightSelectionMatches: false,
  autocompletion: false,
  closeBrackets: false,
  bracketMatching: false,
  searchKeymap: false,
};
const SOURCE = {
  foldGutter: false,
  tabSize: 4,
  highlightActiveLine: false,
  highlightActiveLineGutter: false,
};

export function CodeEditor({
  label,
  hideLabel,
  error,
  description,
  extensions,
  isSource = false,
  ...editor
}: Props): ReactNode {
  const id = useId();
  const isInvalid = Boolean(error);
  const all = useMemo(
    () => [
      extensions,
      EditorView.contentAttributes.of({
        'aria-label': label,
        'aria-invalid': String(isInvalid),
        'aria-describedby': `${id}-${isInvalid ? 'error' : 'description'}`,
        tabindex: '0',
      }),
    ],
    [extensions, id, label, isInvalid],
  );
  return (
    <Input.Wrapper
      id={id}
      label={hideLabel ? undefined : label}
      labelElement="div"
      error={error}
      description={description}
    >
      <CodeMirror
        {...editor}
        className="editor"
        data-invalid={isInvalid || undefined}
        theme={useComputedColorScheme()}
        readOnly={Boolean(useRefusal('edit'))}
        maxHeight="560px"
        basicSetup={isSource ? SOURCE : PLAIN}
        indentWithTab={isSource}
        extensions={all}
      />
    </Input.Wrapper>
  );
}
