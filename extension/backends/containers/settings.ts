import * as l10n from '@vscode/l10n';
import { homedir } from 'node:os';
import { isAbsolute, resolve } from 'node:path';
import * as v from 'valibot';
import defaults from '../../../config/defaults.json';
import { CanvasError } from '../../common/errors';
import type { Mount } from '../backend';

const text = v.optional(v.pipe(v.string(), v.trim()), '');
const positive = (name: 'memoryMegabytes' | 'cpus' | 'processes' | 'idleMinutes') =>
  v.optional(v.pipe(v.number(), v.gtValue(0)), defaults.container[name]);

/** The user's `agentCanvas.container.*` settings. */
const Settings = v.object({
  image: v.pipe(
    text,
    v.transform((image) => image || defaults.container.image),
  ),
  memoryMegabytes: positive('memoryMegabytes'),
  cpus: positive('cpus'),
  processes: positive('processes'),
  idleMinutes: positive('idleMinutes'),
  network: text,
  folders: v.optional(v.record(v.string(), v.picklist(['read', 'write'])), {}),
});
export type ContainerSettings = v.InferOutput<typeof Settings>;

export const settingsFix = () => ({
  label: l10n.t('Open Settings'),
  command: 'workbench.action.openSettings',
  args: ['agentCanvas.container'],
});

/** To an engine a limit of zero means no limit, so a bad value is refused and never passed on. */
export function checkSettings(given: unknown = {}): ContainerSettings {
  const parsed = v.safeParse(Settings, given);
  if (parsed.success) return parsed.output;
  const [issue] = parsed.issues;
  throw badSetting(v.getDotPath(issue) ?? '', issue.message);
}

/** The folders that the user has chosen to show to every container. */
export function sharedFolders({ folders }: ContainerSettings): Mount[] {
  return Object.entries(folders).map(([typed, access]) => {
    const path = typed.trim().replace(/^~(?=$|\/)/, () => homedir());
    if (!isAbsolute(path)) throw badSetting('folders', l10n.t('“{0}” is not a full path.', typed));
    return { path: resolve(path), readOnly: access === 'read' };
  });
}

function badSetting(name: string, why: string): CanvasError {
  const message = l10n.t('The setting agentCanvas.container.{0} cannot be used. {1}', name, why);
  return new CanvasError('bad-setting', message, { fix: settingsFix() });
}
