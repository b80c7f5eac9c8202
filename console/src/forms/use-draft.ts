import { type Schemas, stringifyJson, type Toolyard } from '@toolyard/sdk';
import { useState } from 'react';
import { detailsOf, useWrite } from '../api/hooks';
import type { Field } from './field';

export interface Draft<T, Saved = unknown> extends Field<T> {
  isDirty: boolean;
  isSaving: boolean;
  error: Error | null;
  save: (then?: (saved: Saved) => void) => void;
}

interface Options<T, Saved> {
  save: (client: Toolyard, value: T) => Promise<Saved>;
  notice?: string;
  /** The draft to go on from, since a save fills in defaults and hides secrets. */
  reread?: (saved: Saved) => T;
  onSaved?: (saved: Saved) => void | Promise<void>;
  onRefused?: (issues: Schemas['Issue'][]) => void;
}

/** A form's values. The server is the one validator, and each of its issues stays until that field changes. */
export function useDraft<T, Saved>(initial: T, options: Options<T, Saved>): Draft<T, Saved> {
  const [clean, setClean] = useState(initial);
  const [value, setValue] = useState(initial);
  const [issues, setIssues] = useState<Schemas['Issue'][]>([]);
  const start = (from: T): void => {
    setClean(from);
    setValue(from);
    setIssues([]);
  };
  const write = useWrite(options.save, {
    notice: options.notice,
    onSuccess: (saved) => {
      start(options.reread?.(saved) ?? value);
      return options.onSaved?.(saved);
    },
    onError: (error) => {
      const found = detailsOf(error).issues ?? [];
      setIssues(found);
      options.onRefused?.(found);
    },
  });
  return {
    value,
    issues,
    set(next, changed = []) {
      setValue(next);
      setIssues(
        issues.filter(
          ({ path }) => !changed.every((key, index) => index >= path.length || path[index] === key),
        ),
      );
      if (write.isError) write.reset();
    },
    isDirty: value !== clean && stringifyJson(value) !== stringifyJson(clean),
    isSaving: write.isPending,
    error: write.error,
    save(then) {
      if (!write.isPending) write.mutate(value, { onSuccess: (saved) => then?.(saved) });
    },
  };
}
