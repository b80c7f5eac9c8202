import { isIPv4, isIPv6 } from 'node:net';

const MOMENT =
  /^(\d{4})-(\d\d)-(\d\d)(?:[t ](?:[01]\d|2[0-4]):[0-5]\d(?::(?:[0-5]\d|60)(?:[.,]\d+)?)? ?(?:z|[+-]\d\d(?::?\d\d)?)?)?$/i;

/** A real day, with or without a time and an offset. APIs differ in which of those they want, whatever their documents say. */
function isMoment(text: string): boolean {
  const [year, month, day] = MOMENT.exec(text)?.slice(1).map(Number) ?? [];
  if (year === undefined || !month) return false;
  const date = new Date(0);
  date.setUTCFullYear(year, month - 1, day);
  return date.getUTCMonth() === month - 1 && date.getUTCDate() === day;
}

/** The formats that are enforced. Each refuses only what no reasonable API would take. */
export const FORMATS: Record<string, (text: string) => boolean> = {
  date: isMoment,
  'date-time': isMoment,
  email: (text) => /^[^\s@]+@[^\s@]+$/.test(text),
  uuid: (text) => /^(?:urn:uuid:)?[\da-f]{8}(?:-?[\da-f]{4}){3}-?[\da-f]{12}$/i.test(text),
  uri: (text) => URL.canParse(text),
  ipv4: isIPv4,
  ipv6: isIPv6,
};
