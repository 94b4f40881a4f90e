import type { KeyboardEvent } from 'react';

/** Safari ends a composition before its Enter arrives, which then carries only this key code. */
const COMPOSING = 229;

/** Whether the key belongs to an input method, such as the Enter that confirms a Japanese word. */
export const isComposing = ({ nativeEvent }: KeyboardEvent) =>
  nativeEvent.isComposing || nativeEvent.keyCode === COMPOSING;

export const isEnter = (event: KeyboardEvent) => event.key === 'Enter' && !isComposing(event);

export const isSendKey = (event: KeyboardEvent) => isEnter(event) && !event.shiftKey && !event.altKey;
