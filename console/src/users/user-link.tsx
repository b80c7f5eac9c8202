import type { ReactNode } from 'react';
import { TextLink } from '../ui/links';

/** The id goes in the query, since it may hold slashes and percent signs, which a route does not keep. */
export function UserLink({ id }: { id: string }): ReactNode {
  return (
    <span className="user-text">
      <TextLink to={`/users/one?${new URLSearchParams({ id })}`}>
        {id === id.trim() ? id : JSON.stringify(id)}
      </TextLink>
    </span>
  );
}
