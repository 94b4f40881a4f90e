import { Marked } from 'marked';

const ESCAPES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;' };
const escape = (text: string) => text.replaceAll(/[&<>"]/g, (character) => ESCAPES[character]!);

/** What an agent wrote stays text: no markup of its own, no image that loads, no link that runs anything. */
const inert = new Marked({
  renderer: {
    html: ({ text }) => escape(text),
    image: ({ raw }) => escape(raw),
    text: (token) => ('escaped' in token && token.escaped ? escape(token.text) : false),
    link: ({ href, raw }) => (/^https?:/i.test(href) ? false : escape(raw)),
  },
});

const STYLE = `
  :root { color-scheme: light dark; }
  body { max-width: 52rem; margin: 2rem auto; padding: 0 1rem; font: 15px/1.5 system-ui, sans-serif; }
  h2 { margin-top: 2rem; font-size: 1rem; border-bottom: 1px solid #8885; }
  pre { padding: 0.6rem; overflow: auto; border-radius: 4px; background: #8882; }
  blockquote { margin-left: 0; padding-left: 1rem; border-left: 3px solid #8885; }`;

/** A page that stands alone. */
export function toHtml(title: string, markdown: string): string {
  return `<!doctype html>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>${escape(title)}</title>
<style>${STYLE}</style>
<h1>${escape(title)}</h1>
${inert.parse(markdown, { async: false })}`;
}
