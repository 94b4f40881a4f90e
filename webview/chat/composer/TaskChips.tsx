import * as l10n from '@vscode/l10n';
import type { Choices, Home } from '../../../extension/protocol/chat';
import { folderName } from '../../../extension/protocol/stages';
import { Icon } from '../../ui/controls';
import { attempt, host } from '../state/chat';
import { setUp } from '../Welcome';
import { placeWords } from '../words';
import { Chip } from './Chip';
import { ApprovalsChip, ModelChip, WordedChip } from './chips';
import type { Settled } from './choices';

interface Props {
  home: Home;
  task: Settled;
  choose: (choices: Choices) => void;
}

/** Who does the work. */
export function AgentChips({ home, task, choose }: Props) {
  const agents = home.agents.filter(({ backend = task.backend }) => backend === task.backend);
  const options = () => [
    ...agents.map(({ name, model, ready }) => ({
      label: name,
      detail: ready ? model : l10n.t('Not set up'),
      checked: name === task.agent,
      pick: () => choose({ agent: name, model: undefined }),
    })),
    { label: l10n.t('Set up an agent…'), pick: setUp },
  ];
  const agent = agents.find(({ name }) => name === task.agent);
  return (
    <>
      <Chip name={l10n.t('Agent')} icon="hubot" label={task.agent ?? l10n.t('No agent')} options={options} />
      {agent?.ready && (
        <ModelChip scope={task} value={task.model ?? agent.model} onPick={(model) => choose({ model })} />
      )}
    </>
  );
}

function Removable({
  icon,
  label,
  whole = label,
  remove,
}: {
  icon: string;
  label: string;
  whole?: string;
  remove: () => void;
}) {
  return (
    <div className="chip set">
      <button aria-label={l10n.t('Remove {0}', whole)} title={l10n.t('Remove {0}', whole)} onClick={remove}>
        <Icon name={icon} />
        <span className="truncate">{label}</span>
        <Icon name="close" />
      </button>
    </div>
  );
}

/** Where it is done, and how. */
export function PlaceChips({ home, task, choose }: Props) {
  const isHere = task.backend === home.backends[0]?.id;
  const backends = () =>
    home.backends.map(({ id, name }) => ({
      label: name,
      checked: id === task.backend,
      pick: () => choose({ backend: id, folder: undefined, base: undefined }),
    }));
  const chooseFolder = (folder: string | undefined) => folder && choose({ folder, base: undefined });
  // A folder that is no repository has no worktrees.
  const startIn = (folder: string) =>
    choose({ folder, base: undefined, where: task.where === 'worktree' ? 'folder' : task.where });
  const folders = () => [
    ...(isHere ? home.folders : []).map((folder) => ({
      label: folderName(folder),
      detail: folder,
      checked: folder === task.folder,
      pick: () => chooseFolder(folder),
    })),
    ...(isHere ? [{ label: l10n.t('New empty folder'), pick: () => attempt(host.newFolder().then(startIn)) }] : []),
    { label: l10n.t('Browse…'), pick: () => attempt(host.pickFolder(task).then(chooseFolder)) },
  ];
  const bases = async () => [
    {
      label: l10n.t('Current files'),
      detail: l10n.t('With your uncommitted work'),
      checked: !task.base,
      pick: () => choose({ base: undefined }),
    },
    ...(await host.branches(task)).map((base) => ({
      label: base,
      checked: base === task.base,
      pick: () => choose({ base }),
    })),
  ];
  return (
    <>
      <WordedChip
        name={l10n.t('Place')}
        words={placeWords()}
        value={task.where}
        onPick={(where) => choose({ where })}
      />
      {task.where !== 'folder' && (
        <Chip
          name={l10n.t('Start from')}
          icon="git-commit"
          label={task.base ?? l10n.t('Current files')}
          options={bases}
          custom={(base) => choose({ base })}
        />
      )}
      <ApprovalsChip value={task.approvals} onPick={(approvals) => choose({ approvals })} />
      {home.backends.length > 1 && (
        <Chip
          name={l10n.t('Backend')}
          icon={isHere ? 'vm' : 'remote'}
          label={home.backends.find(({ id }) => id === task.backend)!.name}
          options={backends}
        />
      )}
      <Chip
        name={l10n.t('Folder')}
        icon="root-folder"
        label={task.folder ? folderName(task.folder) : l10n.t('Choose a folder')}
        options={folders}
      />
      {task.plan && (
        <Removable icon="checklist" label={l10n.t('Plan first')} remove={() => choose({ plan: undefined })} />
      )}
      {task.plugins?.map((source) => (
        <Removable
          key={source}
          icon="extensions"
          label={source.split(/[/\\:]/).findLast(Boolean) ?? source}
          whole={source}
          remove={() => choose({ plugins: task.plugins!.filter((other) => other !== source) })}
        />
      ))}
    </>
  );
}
