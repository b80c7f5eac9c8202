import type { JsonObject } from '../../common/json.js';
import { RunFailure } from '../run-failure.js';

export function currentTime(timeZone: string, now = new Date()): JsonObject {
  const format = (options: Intl.DateTimeFormatOptions): Intl.DateTimeFormat => {
    try {
      return new Intl.DateTimeFormat('en-US', { ...options, timeZone });
    } catch {
      throw new RunFailure(
        'invalid_arguments',
        `"timeZone" must be an IANA time zone such as Europe/Oslo, not "${timeZone}"`,
      );
    }
  };
  const two = '2-digit';
  const parts = format({
    year: 'numeric',
    month: two,
    day: two,
    hour: two,
    minute: two,
    second: two,
    hourCycle: 'h23',
    weekday: 'long',
    timeZoneName: 'longOffset',
  }).formatToParts(now);
  const {
    year,
    month,
    day,
    hour,
    minute,
    second,
    weekday = '',
    timeZoneName = '',
  } = Object.fromEntries(parts.map(({ type, value }) => [type, value]));
  const offset = timeZoneName.replace('GMT', '') || '+00:00';
  return { time: `${year}-${month}-${day}T${hour}:${minute}:${second}${offset}`, weekday, timeZone };
}
