import type { JSX } from 'preact';
import type { Panel } from '../model.js';
import { useModel } from './model.js';

/** Floats over the game, also while the panel is closed, and lets the pointer through. */
export function Watches({ panel }: { panel: Panel }): JSX.Element | null {
  const { watches } = useModel(panel).status;
  if (watches.length === 0) return null;
  return (
    <dl
      class={panel.options.standalone ? 'console-watches beside' : 'console-watches'}
      role="group"
      aria-label="Watches"
    >
      {watches.map(({ path, text }, index) => (
        <div key={index}>
          <dt>{path}</dt>
          <dd>{text}</dd>
        </div>
      ))}
    </dl>
  );
}
