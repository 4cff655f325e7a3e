import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { GameStatus } from '../inspector/types.js';
import type { BlindSpot } from '../rewind/types.js';
import { countOf } from './format.js';
import { Button } from './widgets/controls.js';

const MAX_NAMED = 3;

/** One line that cannot be dismissed, since what it says stays true. It opens to the details. */
export function BlindSpotNotice({ game }: { game: GameStatus }): JSX.Element | null {
  const { blindSpots, resumedBlindAt, paused } = game;
  const [isOpen, setOpen] = useState(false);
  if (blindSpots.length === 0) return null;
  const paths = [...new Set(blindSpots.flatMap((spot) => spot.paths))];
  const named = paths.slice(0, MAX_NAMED).join(', ') + (paths.length > MAX_NAMED ? ', …' : '');
  const text =
    resumedBlindAt === undefined || paused
      ? `Not rewound: ${countOf(blindSpots.length, 'kind')} of state, at ${named}`
      : `The game went on from frame ${resumedBlindAt} with state that was not rewound, and may jump: ${named}`;
  return (
    <div class="blind-spots" role="group" aria-label="State that is not rewound">
      <div class="notice">
        <span role="status" title={text}>
          {text}
        </span>
        <Button label={isOpen ? 'Hide details' : 'Details'} onClick={() => setOpen(!isOpen)} />
      </div>
      {isOpen && <BlindSpotList spots={blindSpots} />}
      {isOpen && (
        <p class="dim">
          If one of these does no harm, name its path or variable in the option <code>harmless</code>.
        </p>
      )}
    </div>
  );
}

export function BlindSpotList({ spots }: { spots: readonly BlindSpot[] }): JSX.Element {
  return (
    <ul class="causes">
      {spots.map(({ message }) => (
        <li key={message}>{message}</li>
      ))}
    </ul>
  );
}
