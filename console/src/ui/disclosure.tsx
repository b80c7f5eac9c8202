import { type ReactNode, useEffect, useRef } from 'react';

/** A `details` that opens to show an error inside, and stays open while that is being mended. */
export function Disclosure({ reveal, children }: { reveal: boolean; children: ReactNode }): ReactNode {
  const details = useRef<HTMLDetailsElement>(null);
  useEffect(() => {
    if (reveal) details.current!.open = true;
  }, [reveal]);
  return <details ref={details}>{children}</details>;
}
