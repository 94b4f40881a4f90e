import * as l10n from '@vscode/l10n';
import { memo } from 'react';
import { Icon, IconButton } from '../../ui/controls';
import { useStore } from '../state/store';
import type { UnsentStore } from '../state/unsent';

export const Attached = memo(function Attached({ unsent }: { unsent: UnsentStore }) {
  const attachments = useStore(unsent, (state) => state.attachments);
  if (!attachments.length) return null;
  return (
    <div className="attached">
      {attachments.map(({ name, image }, index) => (
        <span key={index} className="tag" title={name}>
          {image ? <img src={image} alt="" /> : <Icon name="attach" />}
          <span className="truncate">{name}</span>
          <IconButton
            icon="close"
            label={l10n.t('Remove {0}', name)}
            onClick={() => unsent.change({ attachments: attachments.toSpliced(index, 1) })}
          />
        </span>
      ))}
    </div>
  );
});
