import { Component, type ReactNode } from 'react';
import type { Row } from '../../../extension/protocol/rows';

/** A row that cannot be drawn, such as Markdown nested past the stack's depth, shows as text and spares the page. */
export class Fallback extends Component<{ row: Row; children: ReactNode }, { failed: boolean }> {
  override state = { failed: false };

  static getDerivedStateFromError() {
    return { failed: true };
  }

  override render() {
    const { row, children } = this.props;
    return this.state.failed ? (
      <div className="plain-text">{'text' in row ? row.text : JSON.stringify(row)}</div>
    ) : (
      children
    );
  }
}
