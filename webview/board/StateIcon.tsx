import type { Summary } from '../../extension/protocol/conversation';
import { stateOf } from '../../extension/protocol/stages';
import { Icon } from '../ui/controls';

export function StateIcon({ summary }: { summary: Summary }) {
  const { name, icon, color } = stateOf(summary);
  return (
    <span className="state" title={name} style={{ color: color && `var(--vscode-${color.replace('.', '-')})` }}>
      <Icon name={icon} spin={icon === 'loading'} />
      <span className="offscreen">{name}</span>
    </span>
  );
}
