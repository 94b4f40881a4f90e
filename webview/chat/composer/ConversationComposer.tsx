import * as l10n from '@vscode/l10n';
import { useState } from 'react';
import type { ChatDetail } from '../../../extension/protocol/chat';
import type { Message } from '../../../extension/protocol/conversation';
import { isActive } from '../../../extension/protocol/stages';
import { Icon } from '../../ui/controls';
import { build } from '../Dock';
import { attempt, host, useChat, useConversation } from '../state/chat';
import { UnsentStore } from '../state/unsent';
import { Aside, type SideJob } from './Aside';
import { Chip } from './Chip';
import { ApprovalsChip, modelCommand, ModelChip } from './chips';
import { Composer } from './Composer';
import type { SlashCommand } from './slash';
import { UsageMeter } from './UsageMeter';

export function ConversationComposer() {
  const id = useConversation();
  const [unsent] = useState(() => UnsentStore.of(id));
  const detail = useChat((state) => state.known.detail);
  const [aside, setAside] = useState<SideJob>();
  const status = detail?.summary.status;

  /** Shows a command's progress, then its answer if it has one. A command that fails returns to the composer. */
  const job = (name: string, title: (text: string) => string, work: (text: string) => Promise<string | void>) =>
    async function run({ text }: Message) {
      const running = { title: title(text) };
      const finish = (next?: SideJob) => setAside((shown) => (shown === running ? next : shown));
      setAside(running);
      if (await attempt(work(text).then((answer) => finish(answer ? { ...running, answer } : undefined)))) return;
      finish();
      unsent.add({ text: `/${name} ${text}` });
    };
  const compact = job(
    'compact',
    () => l10n.t('Compacting the context'),
    () => host.compact(id),
  );
  const switchModel = (model: string) => attempt(host.switchModel(id, model));

  const ofOpenHands: SlashCommand[] = [
    { name: 'compact', description: l10n.t('Summarise earlier turns to free context'), run: compact },
    {
      name: 'goal',
      description: l10n.t('Work in rounds, unasked, until an objective is met'),
      needsText: true,
      run: job('goal', String, (text) => host.pursueGoal(id, text)),
    },
  ];
  const commands: SlashCommand[] = [
    {
      name: 'btw',
      description: l10n.t('Ask on the side, without disturbing the task'),
      needsText: true,
      run: job('btw', String, (text) => host.ask(id, text)),
    },
    modelCommand(switchModel),
    detail?.summary.plan
      ? {
          name: 'code',
          description: l10n.t('Carry out the plan'),
          run: job(
            'code',
            () => l10n.t('Starting…'),
            () => build(id),
          ),
        }
      : {
          name: 'plan',
          description: l10n.t('Make a plan before editing anything'),
          needsText: true,
          run: job('plan', String, async (text) => host.open(await host.plan(id, text))),
        },
    ...(detail?.summary.agentKind === 'openhands' ? ofOpenHands : []),
    ...(detail?.abilities.commands ?? []),
    ...(detail?.abilities.modes ?? []).map((mode) => ({
      name: `mode:${mode.id}`,
      description: mode.name,
      run: () => attempt(host.setMode(id, mode.id)),
    })),
  ];

  const placeholder =
    status === 'waiting'
      ? l10n.t('Deny, and say what to do instead')
      : status === 'working'
        ? l10n.t('Queue a message for the next turn')
        : l10n.t('Reply. Type @ for context, / for commands');
  return (
    <Composer
      unsent={unsent}
      scope={id}
      commands={commands}
      placeholder={placeholder}
      send={(message) => unsent.send(message, () => host.send(id, message))}
      stop={isActive(status) ? () => attempt(host.stop(id)) : undefined}
      above={aside && <Aside {...aside} close={() => setAside(undefined)} />}
      chips={
        detail && (
          <>
            <span className="chip fixed" title={l10n.t('Agent')}>
              <Icon name="hubot" />
              <span className="truncate">{detail.summary.agent}</span>
            </span>
            <ModelChip scope={id} value={detail.summary.model} onPick={switchModel} />
          </>
        )
      }
      below={
        detail && (
          <>
            <ApprovalsChip value={detail.summary.approvals} onPick={(mode) => attempt(host.setApprovals(id, mode))} />
            <ModeChip {...detail} />
            {detail.usage && (
              <UsageMeter
                usage={detail.usage}
                cap={detail.summary.spendingCap}
                compact={detail.summary.agentKind === 'openhands' ? () => void compact({ text: '' }) : undefined}
              />
            )}
          </>
        )
      }
    />
  );
}

function ModeChip({ summary, abilities: { modes, mode } }: ChatDetail) {
  if (modes.length < 2) return null;
  const options = () =>
    modes.map(({ id, name }) => ({
      label: name,
      checked: id === mode,
      pick: () => attempt(host.setMode(summary.id, id)),
    }));
  const label = modes.find(({ id }) => id === mode)?.name ?? l10n.t('Mode');
  return <Chip name={l10n.t('Mode')} icon="settings" label={label} options={options} />;
}
