// What `tickback replay --game` needs of a game: a function that sets it up and returns its rewind.
import { createRewind, type Rewind } from 'tickback';
import { parseBugs } from './game/bugs.js';
import { createPlatformer, names } from './game/index.js';

export default function createGame(): Rewind {
  const rewind = createRewind({ names });
  createPlatformer(rewind, { bugs: parseBugs(process.env.BUGS ?? '') });
  return rewind;
}
