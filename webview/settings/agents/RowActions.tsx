import * as l10n from '@vscode/l10n';
import { IconButton } from '../../ui/controls';

type Handler = (() => unknown) | false | undefined;

interface Props {
  name: string;
  edit?: Handler;
  duplicate?: Handler;
  reset?: Handler;
  remove?: Handler;
}

export function RowActions({ name, edit, duplicate, reset, remove }: Props) {
  return (
    <>
      {reset && <IconButton icon="discard" label={l10n.t('Reset {0}', name)} onClick={reset} />}
      {remove && <IconButton icon="trash" label={l10n.t('Delete {0}', name)} onClick={remove} />}
      {duplicate && <IconButton icon="copy" label={l10n.t('Duplicate {0}', name)} onClick={duplicate} />}
      {edit && <IconButton icon="edit" label={l10n.t('Edit {0}', name)} onClick={edit} />}
    </>
  );
}

export function Named({ name, isDefault }: { name: string; isDefault: boolean }) {
  return (
    <>
      {name} {isDefault && <span className="badge">{l10n.t('Default')}</span>}
    </>
  );
}
