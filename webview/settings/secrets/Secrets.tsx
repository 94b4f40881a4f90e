import * as l10n from '@vscode/l10n';
import { useState } from 'react';
import type { Secret } from '../../../extension/protocol/agents';
import { Button, LinkButton } from '../../ui/controls';
import { Empty, ProblemNotice, WhenLoaded } from '../../ui/feedback';
import { TextArea, TextField } from '../../ui/fields';
import { Item, Items, Section } from '../../ui/layout';
import { useAction, useLoad } from '../../ui/requests';
import { editing } from '../agents/editing';
import { EditorForm } from '../agents/EditorForm';
import { host, useSaved } from '../agents/host';
import { RowActions } from '../agents/RowActions';
import type { SectionProps } from '../section';

/** No secret can have this name. */
const NEW = '-';

export function Secrets({ backend, subject }: SectionProps) {
  const ours = useSaved(() => host.secrets());
  const theirs = useLoad(() => host.backendSecrets(backend));
  const action = useAction();
  const { open, close } = editing('secrets', subject);
  const onBackend = (step: () => Promise<void>) => action.run(step).then(theirs.reload);

  return (
    <WhenLoaded load={ours}>
      {(secrets) =>
        subject ? (
          <SecretForm key={subject} secrets={secrets} name={subject === NEW ? '' : subject} close={close} />
        ) : (
          <>
            <Section
              title={l10n.t('Secrets')}
              hint={l10n.t(
                'An agent gets a secret as an environment variable, and only if its profile names it. Values stay in VS Code’s secret storage.',
              )}
              actions={
                <>
                  <Button onClick={() => action.run(() => host.importSecrets())}>{l10n.t('Import .env…')}</Button>
                  <Button primary onClick={() => open(NEW)}>
                    {l10n.t('Add secret')}
                  </Button>
                </>
              }
            >
              <ProblemNotice problem={action.problem} />
              {secrets.length === 0 && <Empty icon="key">{l10n.t('No secrets yet.')}</Empty>}
              <Items>
                {secrets.map(({ name, description, usedBy }) => (
                  <Item
                    key={name}
                    title={name}
                    detail={[
                      description,
                      usedBy.length ? l10n.t('Given to {0}', usedBy.join(', ')) : l10n.t('Not given to any agent'),
                    ]
                      .filter(Boolean)
                      .join(' · ')}
                    actions={
                      <>
                        {backend !== 'local' && (
                          <LinkButton onClick={() => void onBackend(() => host.copySecret(backend, name))}>
                            {l10n.t('Copy to this backend')}
                          </LinkButton>
                        )}
                        <RowActions
                          name={name}
                          edit={() => open(name)}
                          remove={() => action.run(() => host.deleteSecret(name))}
                        />
                      </>
                    }
                  />
                ))}
              </Items>
            </Section>
            <ProblemNotice problem={theirs.problem} retry={theirs.reload} />
            {theirs.value?.[0] && (
              <Section title={l10n.t('On this backend')} hint={l10n.t('Its other clients can use these too.')}>
                <Items>
                  {theirs.value.map(({ name, description }) => (
                    <Item
                      key={name}
                      title={name}
                      detail={description}
                      actions={
                        <RowActions
                          name={name}
                          remove={() => onBackend(() => host.deleteBackendSecret(backend, name))}
                        />
                      }
                    />
                  ))}
                </Items>
              </Section>
            )}
          </>
        )
      }
    </WhenLoaded>
  );
}

function SecretForm({ secrets, name, close }: { secrets: Secret[]; name: string; close: () => void }) {
  const [saved] = useState(() => secrets.find((secret) => secret.name === name));
  const [draft, setDraft] = useState({ name, description: saved?.description ?? '', value: '' });
  const isTaken = !saved && secrets.some((secret) => secret.name === draft.name.trim());
  return (
    <EditorForm
      title={saved ? l10n.t('Edit {0}', name) : l10n.t('New secret')}
      save={() => host.saveSecret(draft).then(close)}
      cancel={close}
    >
      {!saved && (
        <TextField
          label={l10n.t('Name')}
          placeholder="GITHUB_TOKEN"
          ref={(input) =>
            input?.setCustomValidity(isTaken ? l10n.t('There is a secret of this name. Edit that one.') : '')
          }
          value={draft.name}
          onChange={(text) => setDraft({ ...draft, name: text })}
        />
      )}
      <TextArea
        label={l10n.t('Value')}
        rows={2}
        spellCheck={false}
        className={draft.value ? 'masked' : ''}
        placeholder={saved && l10n.t('Saved. Leave empty to keep it.')}
        value={draft.value}
        onChange={(value) => setDraft({ ...draft, value })}
      />
      <TextField
        label={l10n.t('Description')}
        hint={l10n.t('The agent reads this, to know what the secret is for.')}
        value={draft.description}
        onChange={(description) => setDraft({ ...draft, description })}
      />
    </EditorForm>
  );
}
