import type { SyntheticEvent } from 'react';

/** React bubbles events out of portals, so a dialog's form would also submit the form that opened it. */
export function onSubmit(submit: () => void): (event: SyntheticEvent) => void {
  return (event) => {
    event.preventDefault();
    event.stopPropagation();
    submit();
  };
}
