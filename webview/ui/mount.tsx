import '@vscode/codicons/dist/codicon.css';
import './base.css';
import './host';
import type { ReactNode } from 'react';
import { createRoot } from 'react-dom/client';

export function mount(page: ReactNode): void {
  createRoot(document.getElementById('root')!).render(page);
}
