import * as l10n from '@vscode/l10n';
import { CanvasError } from '../common/errors';

const DAY_MS = 24 * 60 * 60 * 1000;

/** A time zone. A wall time is what its clocks show, written as the instant at which a UTC clock shows the same. */
export class Zone {
  readonly name: string;
  private readonly clock: Intl.DateTimeFormat;

  constructor(name?: string) {
    const typed = name?.trim() || undefined;
    this.clock = clockOf(typed);
    // Intl mends letter case, but it also swaps names for their old ones, such as Asia/Kolkata for Asia/Calcutta.
    const known = this.clock.resolvedOptions().timeZone;
    this.name =
      typed && /^[A-Z]\w*\/[A-Z][a-z]/.test(typed) && typed.toLowerCase() !== known.toLowerCase() ? typed : known;
  }

  wallAt(instant: number): number {
    return Date.parse(`${this.clock.format(instant).replace(' ', 'T')}Z`);
  }

  /** Around a change of the clocks the earlier offset applies, as it does in the service. */
  instantOf(wall: number): number {
    const [before, after] = [wall - DAY_MS, wall + DAY_MS].map((near) => wall - (this.wallAt(near) - near));
    return this.wallAt(before!) !== wall && this.wallAt(after!) === wall ? after! : before!;
  }
}

function clockOf(timeZone: string | undefined): Intl.DateTimeFormat {
  const refuse = (cause?: unknown) =>
    new CanvasError(
      'bad-timezone',
      l10n.t('“{0}” is not a time zone. Use a name such as America/Sao_Paulo or UTC.', timeZone ?? ''),
      { cause },
    );
  // Intl takes a bare offset, which the service does not.
  if (timeZone && /^[+-]/.test(timeZone)) throw refuse();
  try {
    // Swedish writes dates in ISO order.
    return new Intl.DateTimeFormat('sv-SE', { timeZone, dateStyle: 'short', timeStyle: 'medium' });
  } catch (cause) {
    throw refuse(cause);
  }
}
