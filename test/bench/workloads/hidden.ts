// Games to run plain and rewritten. Each returns its tick.
import { fraction } from './chance.js';
import { churn } from './crowds.js';
import { matter } from './matter.js';
import { small } from './small.js';
import { PLAIN, type Workload } from './workload.js';

const ACTORS = 1000;
const SPAWNS = 20;

function ticksOf<State extends object>(workload: Workload<State>): () => () => void {
  return () => {
    const state = workload.create();
    let tick = 0;
    return () => workload.step(state, tick++, PLAIN);
  };
}

/** The style that the rewriting adds most to: each actor is a set of closures, and each of its writes is to a variable. */
function closures(): () => void {
  let serial = 0;
  let score = 0;
  function actor(): { update(): void; readonly x: number } {
    let x = fraction(serial, 1) * 100;
    let speed = fraction(serial++, 2);
    const bounce = (): void => {
      speed = -speed;
      score++;
    };
    return {
      update(): void {
        x += speed;
        if (x < 0 || x > 100) bounce();
      },
      get x(): number {
        return x;
      },
    };
  }
  const actors = Array.from({ length: ACTORS }, actor);
  return () => {
    for (let count = 0; count < SPAWNS; count++) actors[serial % ACTORS] = actor();
    actors.forEach((each) => each.update());
    score += actors.filter((each) => each.x > score % 100).length;
  };
}

class Actor {
  static #made = 0;
  #x = fraction(Actor.#made, 1) * 100;
  #speed = fraction(Actor.#made++, 2);

  update(): void {
    this.#x += this.#speed;
    if (this.#x < 0 || this.#x > 100) this.#speed = -this.#speed;
  }
}

function privateFields(): () => void {
  const actors = Array.from({ length: ACTORS }, () => new Actor());
  let next = 0;
  return () => {
    for (let count = 0; count < SPAWNS; count++) actors[next++ % ACTORS] = new Actor();
    for (const each of actors) each.update();
  };
}

export const GAMES = {
  small: ticksOf(small),
  churn: ticksOf(churn),
  matter: ticksOf(matter),
  closures,
  'private fields': privateFields,
};
