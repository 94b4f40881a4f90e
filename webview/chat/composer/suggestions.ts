import * as l10n from '@vscode/l10n';
import { useEffect, useEffectEvent, useState } from 'react';
import { mentionOf, type ContextKind, type Scope } from '../../../extension/protocol/chat';
import { folderName } from '../../../extension/protocol/stages';
import { useLoad } from '../../ui/requests';
import { host } from '../state/chat';

import { matching, type Option } from './Options';
import type { SlashCommand } from './slash';

/** The `@word` or leading `/word` that ends at the caret. */
export interface Trigger {
  sign: '@' | '/';
  query: string;
  start: number;
}

export function triggerAt(text: string, caret: number): Trigger | undefined {
  const from = Math.max(0, caret - 200);
  const word = /\S*$/.exec(text.slice(from, caret))![0];
  const start = caret - word.length;
  const sign = word[0];
  return sign === '@' || (sign === '/' && start === 0) ? { sign, query: word.slice(1), start } : undefined;
}

interface Uses {
  scope: Scope;
  commands: SlashCommand[];
  /** Puts text in place of the trigger. */
  complete: (text: string) => void;
  attach: (kind: ContextKind) => void;
}

const contexts = (): { kind: ContextKind; icon: string; label: string }[] => [
  { kind: 'selection', icon: 'list-selection', label: l10n.t('Selection') },
  { kind: 'problems', icon: 'warning', label: l10n.t('Problems') },
  { kind: 'changes', icon: 'git-compare', label: l10n.t('Git changes') },
];

/** The last answer stays in view while the next is on its way, so that the list does not flicker. */
function usePaths(scope: Scope, query: string | undefined) {
  const [answer, setAnswer] = useState<{ query: string; paths: string[] }>();
  const ask = useEffectEvent((text: string) => host.paths(scope, text).catch(() => []));
  useEffect(() => {
    if (query === undefined) return undefined;
    let wanted = true;
    void ask(query).then((paths) => wanted && setAnswer({ query, paths }));
    return () => {
      wanted = false;
    };
  }, [query]);
  return { paths: answer?.paths ?? [], pending: query !== undefined && answer?.query !== query };
}

export function useSuggestions(trigger: Trigger | undefined, { scope, commands, complete, attach }: Uses) {
  const { paths, pending } = usePaths(scope, trigger?.sign === '@' ? trigger.query : undefined);
  const isSlash = trigger?.sign === '/';
  const { value: skills = [] } = useLoad(async () => (isSlash ? host.skills(scope) : []), String(isSlash));

  const commandOption = ({ name, description, run, needsText }: SlashCommand): Option => ({
    label: `/${name}`,
    detail: description,
    pick: () => {
      const atOnce = run !== undefined && !needsText;
      complete(atOnce ? '' : `/${name} `);
      if (atOnce) run({ text: '' });
    },
  });
  const pathOption = (path: string): Option => ({
    icon: path.endsWith('/') ? 'folder' : 'file',
    label: folderName(path),
    detail: path.slice(0, path.lastIndexOf(folderName(path))),
    pick: () => complete(mentionOf(path)),
  });

  if (!trigger) return { options: [], pending };
  if (isSlash) {
    const distinct = [...Map.groupBy([...commands, ...skills], ({ name }) => name).values()].map(([first]) => first!);
    return { options: matching(distinct.map(commandOption), trigger.query), pending };
  }
  const attaching = matching(contexts(), trigger.query).map(({ kind, ...wording }) => ({
    ...wording,
    pick: () => {
      complete('');
      attach(kind);
    },
  }));
  return { options: [...attaching, ...paths.map(pathOption)], pending };
}
