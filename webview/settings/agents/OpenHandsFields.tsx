import * as l10n from '@vscode/l10n';
import { WhenLoaded } from '../../ui/feedback';
import { Checkbox, Select, TextArea } from '../../ui/fields';
import { useLoad } from '../../ui/requests';
import { Fold } from './EditorForm';
import { Checklist } from './fields';
import { host, useSaved } from './host';
import type { PartProps } from './part';
import { SchemaFields } from './SchemaFields';

const SUB_AGENTS = 'task_tool_set';

export function OpenHandsFields({ backend, draft, change }: PartProps) {
  const models = useSaved(() => host.models()).value?.models ?? [];
  return (
    <>
      <Select
        label={l10n.t('Model')}
        options={[
          { value: '', label: l10n.t('The default model') },
          ...models.map(({ id, name }) => ({ value: id, label: name })),
        ]}
        value={draft.model ?? ''}
        onChange={(model) => change({ model })}
      />
      <TextArea
        label={l10n.t('Instructions')}
        hint={l10n.t('Added to the system prompt.')}
        rows={3}
        value={draft.instructions ?? ''}
        onChange={(instructions) => change({ instructions })}
      />
      <Fold title={l10n.t('Persona')}>
        <TextArea
          label={l10n.t('Persona')}
          hint={l10n.t('Replaces the built-in description of who the agent is and how it works.')}
          value={draft.persona ?? ''}
          onChange={(persona) => change({ persona })}
        />
      </Fold>
      <Fold title={l10n.t('Tools and sub-agents')}>
        <Tools backend={backend} draft={draft} change={change} />
      </Fold>
      <Fold title={l10n.t('Condenser and critic')}>
        <Advanced backend={backend} draft={draft} change={change} />
      </Fold>
    </>
  );
}

function Tools({ backend, draft, change }: PartProps) {
  return (
    <WhenLoaded load={useLoad(() => host.agentChoices(backend))}>
      {({ tools }) => {
        if (!tools.length)
          return (
            <p className="muted">{l10n.t('This backend is too old to list its tools. Choose them on another.')}</p>
          );
        const standard = tools.filter((tool) => tool.standard).map(({ name }) => name);
        const chosen = draft.tools ?? standard;
        const others = chosen.filter((name) => name !== SUB_AGENTS);
        const set = (next: string[]) => {
          const isStandard = next.length === standard.length && next.every((name) => standard.includes(name));
          change({ tools: isStandard ? undefined : next });
        };
        return (
          <fieldset aria-label={l10n.t('Tools')}>
            <Checkbox
              label={l10n.t('May delegate to sub-agents')}
              value={chosen.includes(SUB_AGENTS)}
              onChange={(may) => set(may ? [...others, SUB_AGENTS] : others)}
            />
            <Checklist
              names={tools.map(({ name }) => name).filter((name) => name !== SUB_AGENTS)}
              value={others}
              describe={(name) => tools.find((tool) => tool.name === name)?.description}
              onChange={(next) => set(chosen.includes(SUB_AGENTS) ? [...next, SUB_AGENTS] : next)}
            />
          </fieldset>
        );
      }}
    </WhenLoaded>
  );
}

function Advanced({ backend, draft, change }: PartProps) {
  return (
    <WhenLoaded load={useLoad(() => host.agentChoices(backend))}>
      {({ fields }) => (
        <SchemaFields fields={fields} value={draft.options ?? {}} onChange={(options) => change({ options })} />
      )}
    </WhenLoaded>
  );
}
