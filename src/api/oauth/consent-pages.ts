import { type Consented, ConsentStop, type Stop } from '../../users/consent-visits.js';

const AGAIN = 'Go back to where you got the link, and ask for a new one.';

const STOPS: Record<Stop, { status: number; title: string; advice: string }> = {
  UNKNOWN: {
    status: 400,
    title: 'This link is not valid',
    advice: `It may be incomplete, or too old. Nothing was connected. ${AGAIN}`,
  },
  LATE: { status: 410, title: 'This link has expired', advice: `Nothing was connected. ${AGAIN}` },
  USED: {
    status: 410,
    title: 'This link has been used',
    advice: `If you have its code, type that where you got the link. Otherwise ask there for a new link.`,
  },
  REFUSED: {
    status: 400,
    title: 'You did not give access',
    advice:
      'Nothing was connected, and you can close this page. If you change your mind, open the link again.',
  },
  FAILED: {
    status: 400,
    title: 'The sign-in did not work',
    advice:
      'Nothing was connected. Open the link again. If this goes on, tell the people who run the service that gave it to you.',
  },
};

const STYLE = `
  :root { color-scheme: light dark; font: 18px/1.5 system-ui, sans-serif; }
  main { max-width: 32em; margin: 12vh auto; padding: 0 1em; overflow-wrap: anywhere; }
  code { font-size: 2em; letter-spacing: 0.08em; user-select: all; }`;

export function toStopPage({ stop, detail }: ConsentStop): { status: number; html: string } {
  const { status, title, advice } = STOPS[stop];
  return {
    status,
    html: toPage(title, [advice, ...(detail ? [`The provider said: <q>${escapeHtml(detail)}</q>`] : [])]),
  };
}

export function toCodePage({ code, credentialName, isShared }: Consented): string {
  const place = isShared
    ? 'where you asked for the link, in the console or on the command line'
    : 'where you asked to sign in';
  return toPage('One more step', [
    `To finish connecting your account at <q>${escapeHtml(credentialName)}</q>, type this code ${place}. It lasts for ten minutes, and is shown only this once, so copy it before you leave the page.`,
    `<code>${code}</code>`,
    '<strong>Give it to nobody else.</strong> If another person sent you the link, close this page: with the code, they would get your account.',
  ]);
}

function toPage(title: string, paragraphs: string[]): string {
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${title}</title>
<style>${STYLE}</style>
<main>
<h1>${title}</h1>
${paragraphs.map((paragraph) => `<p>${paragraph}</p>`).join('\n')}
</main>
</html>`;
}

function escapeHtml(text: string): string {
  return text.replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}
