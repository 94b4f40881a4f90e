import * as l10n from '@vscode/l10n';
import { useEffect, useState } from 'react';
import type { ModelOffer } from '../../../extension/protocol/agent-settings';
import { Button, LinkButton } from '../../ui/controls';
import { Notice, ProblemNotice, WhenLoaded } from '../../ui/feedback';
import { Select, TextField } from '../../ui/fields';
import { useAction, useLoad } from '../../ui/requests';
import { SuggestedField } from '../agents/fields';
import { host } from '../agents/host';

interface Props {
  backend: string;
  value: string;
  onChange: (model: string, baseUrl?: string) => void;
}

export function ProviderModel({ backend, provider, value, onChange }: Props & { provider: string }) {
  const models = useLoad(() => host.providerModels(backend, provider), provider).value;
  return (
    <SuggestedField
      label={l10n.t('Model')}
      placeholder={models?.[0] && l10n.t('For example {0}', models[0])}
      suggestions={models}
      value={value}
      onChange={onChange}
    />
  );
}

function OneOf({ offers, value, onChange }: Omit<Props, 'backend'> & { offers: ModelOffer[] }) {
  const first = offers[0]?.id;
  useEffect(() => {
    if (!value && first) onChange(first);
  }, [value, first, onChange]);
  const gone = value && !offers.some(({ id }) => id === value) ? [{ id: value, label: value }] : [];
  const options = [...offers, ...gone].map(({ id, label }) => ({ value: id, label }));
  return <Select label={l10n.t('Model')} options={options} value={value} onChange={onChange} />;
}

export function EditorModel(props: Props) {
  const load = useLoad(() => host.editorModels());
  return (
    <WhenLoaded load={load}>
      {(offers) =>
        offers.length ? (
          <>
            <OneOf {...props} offers={offers} />
            <p className="muted">
              {l10n.t('It works on this machine while this window is open, and counts against that provider’s quota.')}
            </p>
          </>
        ) : (
          <Notice level="warning">
            {l10n.t('VS Code has no models now. Sign in to an extension that provides them, such as GitHub Copilot.')}{' '}
            <LinkButton onClick={load.reload}>{l10n.t('Look again')}</LinkButton>
          </Notice>
        )
      }
    </WhenLoaded>
  );
}

export function ChatGptModel(props: Props) {
  const load = useLoad(() => host.chatGpt(props.backend));
  const action = useAction();
  return (
    <WhenLoaded load={load}>
      {({ connected, account = 'ChatGPT', models }) => {
        const toggle = connected ? host.signOutOfChatGpt : host.signInToChatGpt;
        return (
          <>
            <Notice level={connected ? 'info' : 'warning'}>
              {connected
                ? l10n.t('This backend is signed in to {0}.', account)
                : l10n.t('This backend is not signed in to ChatGPT.')}{' '}
              <LinkButton
                disabled={action.busy}
                onClick={() => void action.run(() => toggle(props.backend)).then(load.reload)}
              >
                {connected ? l10n.t('Sign out') : l10n.t('Sign in')}
              </LinkButton>
            </Notice>
            <ProblemNotice problem={action.problem} />
            <OneOf {...props} offers={models.map((id) => ({ id, label: id }))} />
          </>
        );
      }}
    </WhenLoaded>
  );
}

export function CompatibleModel({ value, onChange }: Props) {
  const [found, setFound] = useState<{ id: string; label: string; baseUrl: string }[]>();
  const action = useAction();
  const look = async () => {
    const servers = await host.localModels();
    const offers = servers.flatMap(({ baseUrl, models }) =>
      models.map((id) => ({ id, baseUrl, label: `${id} (${new URL(baseUrl).host})` })),
    );
    setFound(offers);
    onChange(offers[0]!.id, offers[0]!.baseUrl);
  };
  if (found) {
    return (
      <OneOf
        offers={found}
        value={value}
        onChange={(model) => onChange(model, found.find(({ id }) => id === model)?.baseUrl)}
      />
    );
  }
  return (
    <>
      <div className="actions">
        <Button disabled={action.busy} onClick={() => action.run(look)}>
          {l10n.t('Look for Ollama or LM Studio')}
        </Button>
      </div>
      <ProblemNotice problem={action.problem} />
      <TextField label={l10n.t('Model')} value={value} onChange={onChange} />
    </>
  );
}
