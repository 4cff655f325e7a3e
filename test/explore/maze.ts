// A maze with loops, a key at the far end of one wing, and a door before the exit.
import { createRewind } from 'tickback';

const MAP = [
  '###############################',
  '#S    #       #         #     #',
  '# ### # ##### # ####### # ### #',
  '#   #   #   #   #     #   # # #',
  '### ##### # ##### ### ##### # #',
  '#   #     #       # #     #   #',
  '# ### ############# ##### ### #',
  '#   #   #       #       #     #',
  '# # ### # ##### # ##### ##### #',
  '# #   # #     #   #   #     # #',
  '# ### # ##### ##### # ##### # #',
  '#   #   #   #     # #         #',
  '### ##### # ##### # ##### #####',
  '#   #     #     # #     #     #',
  '# ### ######### # ##### ##### #',
  '# #   #       #   #   #     # #',
  '# # ### ##### ##### # ##### # #',
  '#   #   #   #       #     #  K#',
  '#D### ### # ############# #####',
  '#  E#                         #',
  '###############################',
];
export const MOVES = { left: [-1, 0], right: [1, 0], up: [0, -1], down: [0, 1] };
export const NO_KEYS = { left: false, right: false, up: false, down: false };

function move(state, direction) {
  const [x, y] = [state.player.x + MOVES[direction][0], state.player.y + MOVES[direction][1]];
  const tile = MAP[y][x];
  if (tile === '#' || (tile === 'D' && !state.hasKey)) return;
  Object.assign(state.player, { x, y });
  if (tile === 'K') state.hasKey = true;
  if (tile === 'E') state.won = true;
}

const firstState = () => ({ turns: 0, player: { x: 1, y: 1 }, hasKey: false, won: false });

export function createMaze(options = {}) {
  const rewind = createRewind({ seed: 1, ...options });
  const maze = rewind.track('maze', firstState());
  const tick = rewind.loop((keys) => {
    maze.turns++;
    const direction = Object.keys(MOVES).find((name) => keys[name]);
    if (direction) move(maze, direction);
  });
  return { rewind, maze, tick };
}

/** By breadth-first search. */
export function shortestWay() {
  const seen = new Set();
  for (const queue = [firstState()]; ;) {
    const state = queue.shift();
    if (state.won) return state.turns;
    for (const direction of Object.keys(MOVES)) {
      const next = { ...state, turns: state.turns + 1, player: { ...state.player } };
      move(next, direction);
      const key = JSON.stringify([next.player, next.hasKey]);
      if (!seen.has(key) && seen.add(key)) queue.push(next);
    }
  }
}
