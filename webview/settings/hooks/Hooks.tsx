import * as l10n from '@vscode/l10n';
import { hooksChannel, type FolderCode } from '../../../extension/protocol/customization';
import type { Hook, WorkspaceCode } from '../../../extension/protocol/workspace-code';
import { Button, LinkButton } from '../../ui/controls';
import { Empty, Notice, WhenLoaded } from '../../ui/feedback';
import { connect } from '../../ui/host';
import { Item, Items, Section } from '../../ui/layout';
import { useLoad } from '../../ui/requests';
import { Exact } from '../../ui/text/Exact';
import { Folded, useRowAction } from '../addons/parts';
import type { SectionProps } from '../section';

const host = connect(hooksChannel, {});

export function Hooks(props: SectionProps) {
  const load = useLoad(() => host.list(props.backend, props.subject), props.subject);
  const hint = l10n.t(
    "A repository's hooks and plugins run commands by themselves, whatever the approval mode. Each stays off until you allow it, and again when it changes. Your choice applies to new conversations in the folder and its worktrees.",
  );
  const { reload } = load;
  return (
    <Section title={l10n.t('Hooks')} hint={hint} actions={<Button onClick={reload}>{l10n.t('Refresh')}</Button>}>
      <WhenLoaded load={load}>
        {(folders) =>
          folders.length ? (
            folders.map((place) => <Folder key={place.directory} {...props} place={place} reload={reload} />)
          ) : (
            <Empty icon="folder">
              {l10n.t(
                'No open folder is on this backend. When a conversation meets hooks there, a notification leads here.',
              )}
            </Empty>
          )
        }
      </WhenLoaded>
    </Section>
  );
}

interface FolderProps extends SectionProps {
  place: FolderCode;
  reload: () => void;
}

function Folder(props: FolderProps) {
  const { directory, editable, code } = props.place;
  const { run, outcome } = useRowAction(props.reload);
  return (
    <>
      <div className="spread">
        <h3 className="item-text">{directory}</h3>
        {editable && (
          <LinkButton onClick={() => void run(() => host.edit(directory))}>
            {code.some(({ kind }) => kind === 'hooks') ? l10n.t('Edit hooks') : l10n.t('Add hooks')}
          </LinkButton>
        )}
      </div>
      {outcome}
      {!code.length && <p className="muted">{l10n.t('This folder has no hooks and no plugins.')}</p>}
      <Items>
        {code.map((found) => (
          <Code key={found.path} {...props} code={found} />
        ))}
      </Items>
    </>
  );
}

function Code({ backend, subject, place, code, reload }: FolderProps & { code: WorkspaceCode }) {
  const { run, outcome, busy } = useRowAction(reload);
  const { allowed, problem, files } = code;
  const root = code.kind === 'hooks' ? place.directory : code.path;
  const title = code.kind === 'hooks' ? l10n.t('Repository hooks') : l10n.t('Plugin {0}', code.name);
  return (
    <Item
      title={
        <>
          {title} <span className="badge">{allowed ? l10n.t('Allowed') : l10n.t('Off')}</span>
        </>
      }
      detail={code.path}
      actions={
        !problem && (
          <Button
            primary={!allowed}
            disabled={busy}
            onClick={() => run(() => host.setAllowed(place.folder, code.digest, !allowed))}
          >
            {allowed ? l10n.t('Turn off') : l10n.t('Allow')}
          </Button>
        )
      }
    >
      {problem && <Notice level="error">{problem}</Notice>}
      {code.hooks.length > 0 && <HookTable hooks={code.hooks} />}
      {files.some((file) => file.endsWith('mcp.json')) && (
        <Notice level="warning">{l10n.t('It starts MCP servers too. Its files name their commands.')}</Notice>
      )}
      {files.length > 0 && (
        <Folded summary={l10n.t('Files ({0})', files.length)}>
          {files.map((file) => (
            <LinkButton key={file} onClick={() => void run(() => host.open(backend, subject, root, file))}>
              {file}
            </LinkButton>
          ))}
        </Folded>
      )}
      {outcome}
    </Item>
  );
}

function HookTable({ hooks }: { hooks: Hook[] }) {
  const events: Record<string, string> = {
    pre_tool_use: l10n.t('Before a tool'),
    post_tool_use: l10n.t('After a tool'),
    user_prompt_submit: l10n.t('On your message'),
    session_start: l10n.t('At the start'),
    session_end: l10n.t('At the end'),
    stop: l10n.t('When the agent stops'),
  };
  return (
    <table className="hooks-table">
      <thead>
        <tr>
          <th>{l10n.t('When')}</th>
          <th>{l10n.t('Tools')}</th>
          <th>{l10n.t('Runs')}</th>
        </tr>
      </thead>
      <tbody>
        {hooks.map(({ event, matcher, type, action }, index) => (
          <tr key={index}>
            <td>{events[event]}</td>
            <td className="exact">{matcher}</td>
            <td className="exact">
              {type !== 'command' && <span className="badge">{type}</span>}
              <Exact text={action} />
            </td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}
