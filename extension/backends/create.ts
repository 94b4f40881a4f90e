import type { Shell } from '../common/shell';
import { Backends } from './backends';
import { BesideBackend } from './beside';
import { Companions } from './companions';
import type { ContainersOptions } from './containers/containers';
import { ManagedBackend, type ManagedOptions } from './managed/managed';
import type { Address } from './server/address';

type InWindow = ManagedOptions & Pick<ContainersOptions, 'containerSettings'>;

/** Builds the backends without the editor. It returns at once, and joins a running server in the background. */
export function createBackends(options: InWindow): Backends<ManagedBackend>;
/** For a companion: `managed` is the server that runs it. */
export function createBackends(options: { shell: Shell; beside: Address }): Backends;
export function createBackends(options: InWindow | { shell: Shell; beside: Address }): Backends {
  const { shell } = options;
  if ('beside' in options)
    return new Backends(new BesideBackend(options.beside, shell), { shell, companions: new Companions() });
  const { vault, root } = options;
  const companions = new Companions(root);
  const managed = new ManagedBackend(options, companions);
  const saving = vault && { shell, vault, companions, environment: () => managed.environment() };
  return new Backends(managed, { ...options, companions }, saving);
}
