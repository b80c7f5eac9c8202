import { lazy, type ReactNode, Suspense } from 'react';
import { useAuth } from '../auth/auth';

const AllowAddress = lazy(() => import('../settings/allow-address'));

// The outbound guard's advice. It is inside the messages of runs, chat turns, imports and OAuth renewals alike.
const ADVICE =
  /To allow it, add (\S{1,300}) to TOOLYARD_EGRESS_ALLOW or to the account's (?:egressAllow|allowed addresses)\.?/;

/** A message of the server. Where it says that an address was refused, it gives the way to allow that address. */
export function ErrorText({ message }: { message: string }): ReactNode {
  const { me } = useAuth();
  const match = ADVICE.exec(message);
  if (!match) return message;
  const [advice, address = ''] = match;
  return (
    <>
      {message.slice(0, match.index)}
      {me.key.isOperator ? (
        <Suspense>
          {/* An address that comes from a secret variable is masked, and must be typed. */}
          <AllowAddress address={address.includes('***') ? undefined : address} />
        </Suspense>
      ) : (
        `Ask an operator of this Toolyard to allow ${address} for the account "${me.account.name}".`
      )}
      {message.slice(match.index + advice.length)}
    </>
  );
}
