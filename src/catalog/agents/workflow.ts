import { findRepeats } from '../../common/changes.js';
import type { Issue } from '../../common/issue.js';

export type Transition = { name: string; from: string; to: string };
export type Workflow = { initialState: string; states: string[]; transitions: Transition[] };

export const ONE_STATE: Workflow = { initialState: 'main', states: ['main'], transitions: [] };

export type WorkflowInput = Omit<Workflow, 'transitions'> & { transitions?: Transition[] | null };

export function toWorkflow(input: WorkflowInput | null): Workflow {
  return input ? { ...input, transitions: input.transitions ?? [] } : ONE_STATE;
}

export function transitionsFrom({ transitions }: Workflow, state: string): Transition[] {
  return transitions.filter(({ from }) => from === state);
}

export function checkWorkflow({ initialState, states, transitions }: Workflow): Issue[] {
  const issue = (path: Issue['path'], message: string): Issue => ({
    path: ['workflow', ...path],
    message,
    code: 'invalid_workflow',
  });
  const unknown = (path: Issue['path'], state: string): Issue[] =>
    states.includes(state) ? [] : [issue(path, `"${state}" is not one of the workflow's states`)];
  return [
    ...findRepeats(states).map((index) =>
      issue(['states', index], `State "${states[index]}" is listed twice`),
    ),
    ...unknown(['initialState'], initialState),
    ...transitions.flatMap(({ from, to }, index) => [
      ...unknown(['transitions', index, 'from'], from),
      ...unknown(['transitions', index, 'to'], to),
    ]),
    // One name may leave several states, as "cancel" would.
    ...findRepeats(transitions.map(({ name, from }) => JSON.stringify([name, from]))).map((index) =>
      issue(
        ['transitions', index, 'name'],
        `Transition "${transitions[index]?.name}" leaves one state twice`,
      ),
    ),
  ];
}
