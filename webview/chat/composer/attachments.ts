import * as l10n from '@vscode/l10n';
import { limits } from '../../../config/defaults.json';
import type { Attachment } from '../../../extension/protocol/conversation';

const MEGABYTE = 1024 * 1024;
/** The formats that models take. Any other goes as a file. */
const SEEN_BY_MODELS = /^image\/(png|jpeg|gif|webp)$/;

const bytesOf = ({ image, file, text }: Attachment) => text?.length ?? ((image ?? file ?? '').length * 3) / 4;

/** Throws unless so many more, of these sizes, fit beside what is attached. */
export function checkRoom(attached: Attachment[], sizes: number[]): void {
  if (attached.length + sizes.length > limits.attachments)
    throw new Error(l10n.t('A message takes at most {0} attachments.', limits.attachments));
  if ([...attached.map(bytesOf), ...sizes].reduce((sum, size) => sum + size, 0) > limits.attachmentMegabytes * MEGABYTE)
    throw new Error(
      l10n.t(
        'A message takes at most {0} MB of attachments. Mention a larger file with @.',
        limits.attachmentMegabytes,
      ),
    );
}

function dataUrlOf(file: File): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result as string);
    reader.onerror = () => reject(new Error(l10n.t('{0} cannot be read. Mention a folder with @.', file.name)));
    reader.readAsDataURL(file);
  });
}

async function readFile(file: File): Promise<Attachment> {
  const { name, size, type } = file;
  const isImage = SEEN_BY_MODELS.test(type);
  if (isImage && size > limits.imageMegabytes * MEGABYTE)
    throw new Error(l10n.t('{0} is larger than the {1} MB that an image may be.', name, limits.imageMegabytes));
  const url = await dataUrlOf(file);
  return isImage ? { name, image: url } : { name, file: url.split(',')[1] ?? '' };
}

export async function readFiles(files: File[], attached: Attachment[]): Promise<Attachment[]> {
  checkRoom(
    attached,
    files.map(({ size }) => size),
  );
  return Promise.all(files.map(readFile));
}
