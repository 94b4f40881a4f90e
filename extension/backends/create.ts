import type { Shell } from '../common/shell';
import { Backends } from './backends';
import { BesideBackend } from './beside';
import { Companions } from './companions';
import { ManagedBackend, type ManagedOptions } from './managed/managed';
import type { Address } from './server/address';

/** Builds the backends without the editor. It returns at once, and joins a running server in the background. */
export function createBackends(options: ManagedOptions): Backends<ManagedBackend>;
/** For a companion: `managed` is the server that runs it. */
export function createBackends(options: { shell: Shell; beside: Address }): Backends;
export function createBackends(options: ManagedOptions | { shell: Shell; beside: Address }): Backends {
  if ('beside' in options) return new Backends(new BesideBackend(options.beside, options.shell));
  const { shell, vault, root } = options;
  const companions = new Companions(root);
  const managed = new ManagedBackend(options, companions);
  return new Backends(managed, vault && { shell, vault, companions, environment: () => managed.environment() });
}
