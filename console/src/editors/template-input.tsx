import { EditorState, type Extension, Prec } from '@codemirror/state';
import {
  Decoration,
  EditorView,
  keymap,
  MatchDecorator,
  ViewPlugin,
  type ViewUpdate,
} from '@codemirror/view';
import { type ReactNode, useMemo } from 'react';
import { CodeEditor, type EditorProps } from './code-editor';
import { PLACEHOLDER } from './placeholders';

const DECLARED = Decoration.mark({ class: 'placeholder-declared' });
const UNKNOWN = Decoration.mark({ class: 'placeholder-unknown', attributes: { title: 'Not declared' } });

const ONE_LINE = [
  Prec.highest(keymap.of([{ key: 'Enter', run: () => true }])),
  EditorView.clipboardInputFilter.of((pasted) => pasted.replace(/[\r\n]+/g, '')),
  EditorState.transactionFilter.of((change) => (change.newDoc.lines > 1 ? [] : change)),
];

function highlight(declared: string[]): Extension {
  const matcher = new MatchDecorator({
    regexp: new RegExp(PLACEHOLDER),
    decoration: ([, name = '']) => (declared.includes(name) ? DECLARED : UNKNOWN),
  });
  const start = (view: EditorView) => ({
    marks: matcher.createDeco(view),
    update(change: ViewUpdate) {
      this.marks = matcher.updateDeco(change, this.marks);
    },
  });
  return ViewPlugin.define(start, { decorations: ({ marks }) => marks });
}

/** An input that marks each `{name}` as declared or not. With `minHeight` it takes several lines. */
export function TemplateInput({ declared, ...editor }: EditorProps & { declared: string[] }): ReactNode {
  const names = declared.join('\n');
  const isOneLine = !editor.minHeight;
  const extensions = useMemo(
    () => [highlight(names.split('\n')), EditorView.lineWrapping, isOneLine ? ONE_LINE : []],
    [names, isOneLine],
  );
  return <CodeEditor {...editor} extensions={extensions} />;
}
