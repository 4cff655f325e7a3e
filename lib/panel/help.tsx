import type { JSX } from 'preact';
import { SHORTCUTS } from './shortcuts.js';

type Row = [keys: string[], does: string];

const ANYWHERE: Row[] = [
  [['F9'], 'Pause, or go back to live'],
  [['Shift', 'F9'], 'Open or close the panel'],
  [['`'], 'Open or leave the console'],
];
const IN_PANEL: Row[] = [
  [['Esc'], 'Give the keyboard back to the game'],
  ...SHORTCUTS.map(({ keys, shown, does }): Row => [shown ?? keys.map((key) => key.toUpperCase()), does]),
];
const IN_LISTS: Row[] = [
  [['↑', '↓', '←', '→'], 'Move, close and open'],
  [['Enter'], 'Edit the value'],
  [['Delete'], 'Delete the row of a table'],
];
const POINTER: Row[] = [
  [['Wheel'], 'Zoom; with Shift, pan. Over a graph, hold Ctrl'],
  [['Shift', 'Drag'], 'Mark a range to loop'],
];

export function Help(): JSX.Element {
  const sections = { Anywhere: ANYWHERE, 'In the panel': IN_PANEL, 'In a list': IN_LISTS, 'On the timeline': POINTER };
  return (
    <div class="help" role="dialog" aria-label="Keyboard shortcuts" tabIndex={0}>
      <div>
        {Object.entries(sections).map(([title, rows]) => (
          <>
            <h3>{title}</h3>
            {rows.map(([keys, does]) => (
              <p>
                <span>
                  {keys.map((key) => (
                    <kbd>{key}</kbd>
                  ))}
                </span>
                {does}
              </p>
            ))}
          </>
        ))}
      </div>
    </div>
  );
}
