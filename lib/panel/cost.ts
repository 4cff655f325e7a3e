import type { GameStatus } from '../inspector/types.js';

const CAUSES = {
  hooks: 'an afterUpdate hook or a pin needs it',
  breakpoint: 'a breakpoint needs it',
  'outside writes': 'the game writes to its state between two updates',
  'hidden state': 'the game has state that is not rewound, which the console names',
  divergence: 'some frames took another course when they ran again',
};

const LEFT_OUT =
  "The figure leaves out this panel's drawing, and what rewriting and a page's hooks add to the game's own code.";

/** `0.42 ms (3%)` */
export function formatCost({ ms, share }: GameStatus['cost']): string {
  return `${ms < 0.01 ? '<0.01' : ms} ms (${share < 0.01 ? '<1' : Math.round(share * 100)}%)`;
}

export function describeCost(cost: GameStatus['cost']): string {
  const { stateEvery, isAutomatic, cause } = cost;
  const spacing = stateEvery === 1 ? 'every frame' : `one frame in ${stateEvery}`;
  const reason = cause ? `, because ${CAUSES[cause]}` : isAutomatic ? ', as tickback chose' : '';
  return `Recording takes ${formatCost(cost)} of a frame. State is stored for ${spacing}${reason}. ${LEFT_OUT}`;
}
