import { randomUUID } from 'node:crypto';
import * as l10n from '@vscode/l10n';
import defaults from '../../config/defaults.json';
import { CanvasError } from '../common/errors';
import type { Shell } from '../common/shell';
import type { Attachment, Message } from '../protocol/conversation';

/** The parts of a message, or of a tool's result, as the server has them. */
export type Content = { type: 'text'; text: string } | { type: 'image'; image_urls: string[] };

const ATTACHMENT = /^<attachment name=("(?:[^"\\]|\\.)*")>\n/;
const NOTE = '<editor-note>\n';

export function checkMessage({ text, attachments }: Message): void {
  if (typeof text !== 'string' || (!text.trim() && !attachments?.length)) {
    throw new CanvasError('empty-message', l10n.t('The message is empty.'));
  }
  const limit = defaults.limits.messageCharacters;
  if (text.length > limit) {
    const message = l10n.t('A message holds at most {0} characters. Attach the text as a file.', limit);
    throw new CanvasError('too-large', message);
  }
}

export const uploadsOf = (shell: Shell, conversation: string) => shell.path.join(shell.home, 'uploads', conversation);

/** The user's own words come first and alone, which is how `readContent` tells them from the rest. */
export async function toContent(message: Message, note: string | undefined, shell: Shell, conversation: string) {
  const part = async ({ name, image, text, file }: Attachment): Promise<Content> => {
    if (image) return { type: 'image', image_urls: [image] };
    let body = text;
    if (file !== undefined) {
      const path = shell.path.join(uploadsOf(shell, conversation), randomUUID(), shell.path.basename(name));
      await shell.writeFile(path, Buffer.from(file, 'base64'), 0o600);
      body = `The user attached this file: ${path}`;
    }
    return { type: 'text', text: `<attachment name=${JSON.stringify(name)}>\n${body}\n</attachment>` };
  };
  return [
    { type: 'text', text: message.text.trim() ? message.text.toWellFormed() : 'See the attachments.' },
    ...(await Promise.all((message.attachments ?? []).map(part))),
    ...(note ? [{ type: 'text', text: `${NOTE}${note}\n</editor-note>` }] : []),
  ];
}

export function readContent(content: Content[] = []): { text: string; images: string[]; attachments: string[] } {
  const texts: string[] = [];
  const images: string[] = [];
  const attachments: string[] = [];
  for (const [index, part] of content.entries()) {
    if (part.type === 'image') {
      images.push(...part.image_urls.filter((url) => url.startsWith('data:image/')));
      continue;
    }
    const name = index > 0 && ATTACHMENT.exec(part.text)?.[1];
    if (name) attachments.push(name.slice(1, -1).replaceAll(/\\(.)/g, '$1'));
    else if (index === 0 || !part.text.startsWith(NOTE)) texts.push(part.text);
  }
  return { text: texts.join('\n'), images, attachments };
}
