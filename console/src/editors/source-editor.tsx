import { json } from '@codemirror/lang-json';
import { python } from '@codemirror/lang-python';
import { type Diagnostic, lintGutter, setDiagnostics } from '@codemirror/lint';
import type { EditorView } from '@codemirror/view';
import type { Schemas } from '@toolyard/sdk';
import { type ReactNode, useEffect, useMemo, useState } from 'react';
import { CodeEditor, type EditorProps } from './code-editor';

interface Props extends EditorProps {
  fileName: string;
  alerts: Schemas['Alert'][] | undefined;
  /** Each new object moves the caret there. */
  jumpTo?: { line: number };
}

const LANGUAGES = new Map([
  ['py', python],
  ['json', json],
]);

function lineOf({ state: { doc } }: EditorView, number: number): { from: number; to: number } {
  return doc.line(Math.max(1, Math.min(number, doc.lines)));
}

export function SourceEditor({ fileName, alerts, jumpTo, ...editor }: Props): ReactNode {
  const [view, setView] = useState<EditorView>();
  const ending = fileName.split('.').at(-1) ?? '';
  const extensions = useMemo(() => [LANGUAGES.get(ending)?.() ?? [], lintGutter()], [ending]);

  useEffect(() => {
    if (!view) return;
    const toDiagnostic = ({ line, severity, message }: Schemas['Alert']): Diagnostic => {
      const { from, to } = lineOf(view, line);
      return { from, to, message, severity: severity === 'ERROR' ? 'error' : 'warning' };
    };
    view.dispatch(
      setDiagnostics(view.state, (alerts ?? []).filter(({ file }) => file === fileName).map(toDiagnostic)),
    );
  }, [view, alerts, fileName]);

  useEffect(() => {
    if (!view || !jumpTo) return;
    view.dispatch({ selection: { anchor: lineOf(view, jumpTo.line).from }, scrollIntoView: true });
    view.focus();
  }, [view, jumpTo]);

  return <CodeEditor {...editor} isSource extensions={extensions} onCreateEditor={setView} />;
}
