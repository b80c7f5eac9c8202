import { useDebouncedValue } from '@mantine/hooks';
import { keepPreviousData } from '@tanstack/react-query';
import type { Schemas } from '@toolyard/sdk';
import { useMemo, useState } from 'react';
import { useRead } from '../api/hooks';
import { useRefusal } from '../auth/auth';
import { pickLike } from '../forms/pick-like';
import { NEW_SETTINGS, type ToolSettings, toToolBody } from '../tools/tool-draft';

export interface FunctionTool extends ToolSettings {
  /** Absent until it is saved. */
  id?: number;
  function: string;
  file: string | null;
}

export interface ModuleDraft {
  name: string;
  isolated: boolean;
  files: Schemas['File'][];
  requirements: string[];
  dependencyIds: number[];
  tools: FunctionTool[];
}

export const NEW_MODULE: ModuleDraft = {
  name: '',
  isolated: false,
  files: [{ name: 'main.py', content: '' }],
  requirements: [],
  dependencyIds: [],
  tools: [],
};

export function toModuleDraft(module: Schemas['Module']): ModuleDraft {
  return {
    ...pickLike(NEW_MODULE, { ...module, tools: [] }),
    files: module.files.map(({ name, content }) => ({ name, content })),
    tools: module.tools.map((tool) => ({
      ...pickLike(NEW_SETTINGS, tool),
      id: tool.id,
      function: tool.function ?? '',
      file: tool.file,
    })),
  };
}

export const newTool = ({ name, file }: Schemas['Function']): FunctionTool => ({
  ...NEW_SETTINGS,
  name,
  function: name,
  file,
});

/** A tool follows its function to another file, as it does on the server. */
export function findFunction(
  functions: Schemas['Function'][],
  tool: FunctionTool,
): Schemas['Function'] | undefined {
  const named = functions.filter(({ name }) => name === tool.function);
  return named.length === 1 ? named[0] : named.find(({ file }) => file === tool.file);
}

export function toModuleBody(draft: ModuleDraft, functions: Schemas['Function'][]): Schemas['CreateModule'] {
  const tools = draft.tools.map((tool) => ({
    ...toToolBody(tool),
    function: tool.function,
    file: findFunction(functions, tool)?.file ?? tool.file,
    // Null takes the docstring.
    description: tool.description || null,
  }));
  return { ...draft, requirements: draft.requirements.filter((line) => line.trim()), tools };
}

export interface Analysis {
  functions: Schemas['Function'][];
  alerts?: Schemas['Alert'][];
  error: Error | null;
  isChecking: boolean;
}

/** Reads the code again shortly after each change. A viewer may not, and gets the stored alerts. */
export function useAnalysis(
  { files, requirements, dependencyIds }: ModuleDraft,
  stored?: Schemas['Module'],
): Analysis {
  const enabled = !useRefusal('edit');
  const code = useMemo(() => ({ files, requirements, dependencyIds }), [files, requirements, dependencyIds]);
  const [settled] = useDebouncedValue(code, 400);
  const { data, error, isFetching } = useRead(
    ['analysis', settled],
    (client, signal) => client.modules.analyze(settled, { signal }),
    {
      enabled,
      placeholderData: keepPreviousData,
      refetchOnWindowFocus: false,
    },
  );
  // The last good reading stands in while one fails, such as halfway through typing a file's name.
  const [last, setLast] = useState(data);
  if (data && data !== last) setLast(data);
  return {
    functions: last?.functions ?? [],
    alerts: last?.alerts ?? stored?.alerts,
    error,
    isChecking: enabled && (isFetching || settled !== code),
  };
}
