import type { Look } from '../../extension/protocol/automation-words';
import { Icon } from '../ui/controls';

/** With `alone`, no text beside it says the same. */
export function StateIcon({ look: { icon, color, label }, alone }: { look: Look; alone?: boolean }) {
  const [name = '', spin] = icon.split('~');
  return (
    <span className="state-icon" title={label} style={{ color: color && `var(--vscode-${color.replace('.', '-')})` }}>
      <Icon name={name} spin={Boolean(spin)} />
      {alone && <span className="offscreen">{label}</span>}
    </span>
  );
}
