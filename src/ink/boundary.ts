import { Component, type ReactNode } from 'react';

interface Props {
  onError(error: unknown): void;
  children?: ReactNode;
}

/** Catches an app's error before Ink does, which would draw it in a box and report it as an exit. */
export class Boundary extends Component<Props, { hasFailed: boolean }> {
  override state = { hasFailed: false };

  static getDerivedStateFromError(): { hasFailed: boolean } {
    return { hasFailed: true };
  }

  override componentDidCatch(error: unknown): void {
    this.props.onError(error);
  }

  override render(): ReactNode {
    return this.state.hasFailed ? null : this.props.children;
  }
}
