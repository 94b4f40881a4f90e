import { createElement, type ComponentProps, type ReactNode } from 'react';

/** `name` is a codicon. It is decoration: the text beside it carries the meaning. */
export function Icon({ name, spin }: { name: string; spin?: boolean }) {
  return <span aria-hidden className={`codicon codicon-${name}${spin ? ' codicon-modifier-spin' : ''}`} />;
}

interface ButtonProps {
  children: ReactNode;
  onClick: () => unknown;
  primary?: boolean;
  disabled?: boolean;
  title?: string;
}

/** It takes its looks once the page has loaded `toolkit.ts`. */
export function Button({ primary, onClick, ...props }: ButtonProps) {
  return createElement('vscode-button', {
    ...props,
    onClick: props.disabled ? undefined : onClick,
    className: primary ? undefined : 'secondary',
    appearance: primary ? 'primary' : 'secondary',
  });
}

export function IconButton({ icon, label, ...props }: { icon: string; label: string } & ComponentProps<'button'>) {
  return (
    <button type="button" className="icon-button" title={label} aria-label={label} {...props}>
      <Icon name={icon} />
    </button>
  );
}

export function LinkButton(props: ComponentProps<'button'>) {
  return <button type="button" className="link-button" {...props} />;
}

export function Progress({ children }: { children: string }) {
  return (
    <output className="progress">
      {createElement('vscode-progress-ring', { 'aria-hidden': true })}
      {children}
    </output>
  );
}
