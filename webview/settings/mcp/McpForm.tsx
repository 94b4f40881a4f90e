import * as l10n from '@vscode/l10n';
import { useState } from 'react';
import type { McpDraft, McpOffer } from '../../../extension/protocol/mcp';
import { Button, LinkButton } from '../../ui/controls';
import { ProblemNotice } from '../../ui/feedback';
import { Select, TextField } from '../../ui/fields';
import { frame } from '../../ui/host';
import { Section } from '../../ui/layout';
import { useAction } from '../../ui/requests';
import { joinWords, splitWords } from './command-line';
import { host } from './host';
import { Values } from './Values';

export interface Editing {
  isNew: boolean;
  ways: McpOffer['ways'];
  docs?: string;
}

const lineOf = ({ command, args }: McpDraft) => (command ? joinWords([command, ...args]) : '');

export function McpForm({
  backend,
  editing,
  onClose,
}: {
  backend: string;
  editing: Editing;
  onClose: (saved?: string) => void;
}) {
  const { isNew, ways, docs } = editing;
  const [way, setWay] = useState(0);
  const { draft: first, hints } = ways[way]!;
  const [draft, setDraft] = useState(first);
  const [line, setLine] = useState(lineOf(first));
  const action = useAction();
  const set =
    <K extends keyof McpDraft>(key: K) =>
    (value: McpDraft[K]) =>
      setDraft({ ...draft, [key]: value });

  const save = () =>
    action.run(async () => {
      const [command = '', ...args] = splitWords(line);
      onClose(await host.save(backend, { ...draft, command, args }, isNew));
    });

  function choose(index: string) {
    const chosen = ways[Number(index)]!.draft;
    setWay(Number(index));
    setDraft(chosen);
    setLine(lineOf(chosen));
  }

  const isCommand = draft.transport === 'stdio';
  const valuesFor = (transport: McpDraft['transport']) => {
    if ((transport === 'stdio') === isCommand) return draft.values;
    return isCommand === (first.transport === 'stdio') ? [] : first.values;
  };
  const wayNames = {
    oauth: l10n.t('Sign in with a browser'),
    bearer: l10n.t('Token'),
    none: l10n.t('Keys in headers'),
    other: '',
  };
  return (
    <Section
      title={isNew ? l10n.t('Add an MCP server') : l10n.t('Edit {0}', draft.name)}
      actions={docs && <LinkButton onClick={() => void frame.openLink(docs)}>{l10n.t('Documentation')}</LinkButton>}
    >
      <form
        className="form"
        onSubmit={(event) => {
          event.preventDefault();
          void save();
        }}
      >
        {isNew && <TextField autoFocus label={l10n.t('Name')} value={draft.name} onChange={set('name')} />}
        {ways.length > 1 ? (
          <Select
            label={l10n.t('Connect by')}
            value={String(way)}
            onChange={choose}
            options={ways.map((option, index) => ({
              value: String(index),
              label: option.draft.command ? l10n.t('Local command') : wayNames[option.draft.auth],
            }))}
          />
        ) : (
          <Select
            autoFocus={!isNew}
            label={l10n.t('Type')}
            value={draft.transport}
            onChange={(transport) => setDraft({ ...draft, transport, values: valuesFor(transport) })}
            options={[
              { value: 'stdio', label: l10n.t('Command (stdio)') },
              { value: 'http', label: 'HTTP' },
              { value: 'sse', label: 'SSE' },
            ]}
          />
        )}
        {isCommand ? (
          <>
            <TextField
              label={l10n.t('Command')}
              placeholder="npx -y @modelcontextprotocol/server-memory"
              hint={
                hints.join(' ') ||
                l10n.t('It runs on the backend, with no shell. Put quotes around an argument that has spaces.')
              }
              value={line}
              onChange={setLine}
            />
            <TextField
              label={l10n.t('Working folder')}
              placeholder={l10n.t('Optional')}
              value={draft.cwd}
              onChange={set('cwd')}
            />
          </>
        ) : (
          <>
            <TextField
              label={l10n.t('Address')}
              placeholder="https://example.com/mcp"
              value={draft.url}
              onChange={set('url')}
            />
            <Authentication draft={draft} set={set} hint={hints.join(' ')} stored={isNew ? undefined : first.auth} />
          </>
        )}
        <Values
          label={isCommand ? l10n.t('Environment variables') : l10n.t('Headers')}
          values={draft.values}
          onChange={set('values')}
        />
        <ProblemNotice problem={action.problem} />
        <div className="actions">
          <Button primary disabled={action.busy} onClick={save}>
            {l10n.t('Save and test')}
          </Button>
          <Button onClick={() => onClose()}>{l10n.t('Cancel')}</Button>
        </div>
        <input type="submit" hidden />
      </form>
    </Section>
  );
}

interface AuthenticationProps {
  draft: McpDraft;
  set: <K extends keyof McpDraft>(key: K) => (value: McpDraft[K]) => void;
  hint: string;
  stored?: McpDraft['auth'];
}

function Authentication({ draft, set, hint, stored }: AuthenticationProps) {
  const secret = {
    type: 'password',
    value: draft.secret,
    onChange: set('secret'),
    placeholder: stored === draft.auth ? l10n.t('Unchanged') : '',
  };
  return (
    <>
      <Select
        label={l10n.t('Authentication')}
        value={draft.auth}
        onChange={set('auth')}
        options={[
          { value: 'none', label: l10n.t('None') },
          { value: 'bearer', label: l10n.t('Bearer token') },
          { value: 'oauth', label: 'OAuth' },
          ...(stored === 'other' ? [{ value: stored, label: l10n.t('Unchanged') }] : []),
        ]}
      />
      {draft.auth === 'bearer' && <TextField label={l10n.t('Token')} hint={hint} {...secret} />}
      {draft.auth === 'oauth' && (
        <>
          <TextField
            label={l10n.t('Scopes')}
            placeholder={l10n.t('Optional')}
            value={draft.scopes}
            onChange={set('scopes')}
          />
          <TextField
            label={l10n.t('Client ID')}
            hint={l10n.t('Only for a provider that makes you register a client yourself.')}
            value={draft.clientId}
            onChange={set('clientId')}
          />
          {draft.clientId && <TextField label={l10n.t('Client secret')} {...secret} />}
        </>
      )}
    </>
  );
}
