import { useId } from 'react';
import type { Answer, Question } from '../../../extension/protocol/conversation';
import { TextField } from '../../ui/fields';

export type Replies = NonNullable<Answer['replies']>;

interface Props {
  question: Question;
  reply?: string | string[];
  onChange: (reply: string | string[]) => void;
}

export function QuestionField({ question: { text, choices, multiple }, reply, onChange }: Props) {
  const group = useId();
  if (!choices?.length) return <TextField label={text} value={String(reply ?? '')} onChange={onChange} />;
  const chosen = [reply ?? []].flat();
  const toggled = (value: string) =>
    chosen.includes(value) ? chosen.filter((other) => other !== value) : [...chosen, value];
  return (
    <fieldset>
      <legend>{text}</legend>
      {choices.map(({ value, label, description }) => (
        <label key={value}>
          <input
            type={multiple ? 'checkbox' : 'radio'}
            name={group}
            checked={chosen.includes(value)}
            onChange={() => onChange(multiple ? toggled(value) : value)}
          />
          <span>
            {label} <span className="muted">{description}</span>
          </span>
        </label>
      ))}
    </fieldset>
  );
}
