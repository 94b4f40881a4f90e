import * as l10n from '@vscode/l10n';
import { useState } from 'react';
import type { Choices } from '../../../extension/protocol/chat';
import type { Message } from '../../../extension/protocol/conversation';
import { LinkButton, Progress } from '../../ui/controls';
import { Notice } from '../../ui/feedback';
import { useLoad } from '../../ui/requests';
import { chat, host, useChat } from '../state/chat';
import { useStore } from '../state/store';
import { UnsentStore } from '../state/unsent';
import { modelCommand } from './chips';
import { settle } from './choices';
import { Composer } from './Composer';
import type { SlashCommand } from './slash';
import { AgentChips, PlaceChips } from './TaskChips';

/** The composer of a conversation that does not exist yet. */
export function TaskComposer() {
  const [unsent] = useState(() => UnsentStore.of(undefined));
  const home = useChat((state) => state.home);
  const progress = useChat((state) => state.progress);
  const choices = useStore(unsent, (state) => state.choices);
  const starting = useStore(unsent, (state) => state.sending[0]);
  const choose = (changed: Choices) => unsent.choose(changed);

  const usual = home && settle(choices, home);
  const rival =
    usual?.where === 'folder' &&
    !starting &&
    home?.busy.find(({ backend, folder }) => backend === usual.backend && folder === usual.folder);
  const { value: branches } = useLoad(async () => (rival ? host.branches(usual) : []), rival ? rival.folder : '');
  const movesAside = rival && !choices.where && Boolean(branches?.length);
  const task = movesAside ? settle({ ...choices, where: 'worktree' }, home!) : usual;

  const start = async (message: Message, plan = choices.plan) => {
    chat.set({ progress: undefined });
    const { text: prompt, attachments } = message;
    if (!(await unsent.send(message, () => host.start({ ...task, plan, prompt, attachments })))) return;
    // Who works, and where, is likely the same next time. Leave to act unasked is never carried over.
    const { agent, model, backend, folder } = choices;
    unsent.change({ choices: { agent, model, backend, folder } });
    unsent.leave();
  };
  const setPlan =
    (plan: boolean) =>
    ({ text }: Message) => {
      choose({ plan });
      if (!text) return;
      const { attachments } = unsent.state;
      unsent.set({ attachments: [] });
      void start({ text, attachments }, plan);
    };
  const commands: SlashCommand[] = [
    { name: 'plan', description: l10n.t('Make a plan before editing anything'), run: setPlan(true) },
    { name: 'code', description: l10n.t('Edit without a plan'), run: setPlan(false) },
    modelCommand((model) => choose({ model, agent: task?.agent })),
  ];

  const above = starting ? (
    <>
      <div className="bubble plain-text starting">{starting.text}</div>
      <div className="spread">
        <Progress>{progress ?? l10n.t('Starting…')}</Progress>
        <LinkButton onClick={() => void host.cancelStart()}>{l10n.t('Cancel')}</LinkButton>
      </div>
    </>
  ) : movesAside ? (
    <Notice>{l10n.t('“{0}” is at work in this folder, so this agent gets a worktree of its own.', rival.title)}</Notice>
  ) : (
    rival &&
    branches && (
      <Notice level="warning">{l10n.t('“{0}” is at work in this folder. Their edits will mix.', rival.title)}</Notice>
    )
  );
  const chips = home &&
    task && {
      home,
      task,
      choose: (changed: Choices) => choose(changed.model ? { ...changed, agent: task.agent } : changed),
    };
  return (
    <Composer
      unsent={unsent}
      scope={task ?? choices}
      commands={commands}
      placeholder={l10n.t('Describe a task. Type @ for context, / for commands')}
      locked={starting !== undefined}
      send={start}
      above={above}
      chips={chips && <AgentChips {...chips} />}
      below={chips && <PlaceChips {...chips} />}
    />
  );
}
