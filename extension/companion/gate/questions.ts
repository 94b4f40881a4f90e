import { fieldsOf, listOf, textOf } from '../../conversations/acp/calls';
import type { Answer, Question } from '../../protocol/conversation';
import type { Fields } from './rpc';

const propertiesOf = ({ requestedSchema }: Fields) =>
  Object.entries(fieldsOf(fieldsOf(requestedSchema).properties)).map(([id, schema]) => [id, fieldsOf(schema)] as const);

/** The form of an `elicitation/create`. */
export function questionsIn(params: Fields): Question[] {
  return propertiesOf(params).map(([id, schema]) => {
    const multiple = schema.type === 'array';
    const text = textOf(schema.description) ?? textOf(schema.title) ?? id;
    return { id, text, multiple, choices: choicesOf(multiple ? fieldsOf(schema.items) : schema) };
  });
}

function choicesOf({ type, anyOf, oneOf = anyOf, enum: values }: Fields): Question['choices'] {
  const plain = type === 'boolean' ? [true, false] : values;
  if (Array.isArray(plain)) return plain.map(String).map((value) => ({ value, label: value }));
  if (!oneOf) return undefined;
  return listOf(oneOf).map((choice) => {
    const value = String(choice.const);
    return { value, label: textOf(choice.title) ?? value, description: textOf(choice.description) };
  });
}

/** The user's replies, each in the type that the form asks for. */
export function replyTo(params: Fields, answer: Answer | undefined): Fields {
  if (!answer?.allow) return { action: answer ? 'decline' : 'cancel' };
  const entries = propertiesOf(params).flatMap(([id, { type }]): [string, unknown][] => {
    const reply = answer.replies?.[id];
    if (!reply?.length) return [];
    if (type === 'array') return [[id, [reply].flat()]];
    if (type === 'boolean') return [[id, reply === 'true']];
    const isNumber = (type === 'number' || type === 'integer') && Number.isFinite(Number(reply));
    return [[id, isNumber ? Number(reply) : String(reply)]];
  });
  return { action: 'accept', content: Object.fromEntries(entries) };
}
