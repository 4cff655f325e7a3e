import { type Rewind, tracked, type Tracked } from 'tickback';
import type { Bug } from './bugs.js';
import { placesOf } from './level.js';
import type { Point } from './math.js';

export const MAX_HP = 3;

/** A tick so long ago that whatever began then is over. Deadlines, unlike countdowns, do not change every frame. */
export const LONG_AGO = -1000;

export interface Keys {
  left: boolean;
  right: boolean;
  jump: boolean;
  dash: boolean;
}

export const NO_KEYS: Readonly<Keys> = { left: false, right: false, jump: false, dash: false };

export class Player {
  @tracked accessor hp = MAX_HP;
  /** Between the feet. */
  pos: Point = placesOf('P')[0];
  vel: Point = { x: 0, y: 0 };
  checkpoint: Point = { ...this.pos };
  facing = 1;
  grounded = true;
  /** Rising from a jump, which letting go of the key cuts short. */
  jumping = false;
  canDash = true;
  held = { jump: false, dash: false };
  jumpPressedAt = LONG_AGO;
  leftGroundAt = LONG_AGO;
  landedAt = LONG_AGO;
  dashedAt = LONG_AGO;
  hurtAt = LONG_AGO;
}

export abstract class Enemy {
  pos: Point;
  facing = -1;

  constructor(
    readonly home: Point,
    readonly bornAt: number,
  ) {
    this.pos = { ...home };
  }
}

export class Slime extends Enemy {
  state: 'patrol' | 'chase' | 'return' = 'patrol';
  gaveUpAt = LONG_AGO;
}

export class Bat extends Enemy {
  target: Point = { ...this.home };
}

export class Score {
  @tracked accessor gems = 0;
  @tracked accessor kills = 0;
  @tracked accessor deaths = 0;
  /** The tick when the last gem was taken. */
  @tracked accessor wonAt: number | null = null;
}

export interface Pickup extends Point {
  kind: 'gem' | 'heart';
  taken: boolean;
}

export interface Nest extends Point {
  kind: 'slime' | 'bat';
  /** Null while its enemy lives. */
  hatchAt: number | null;
}

/** A puff of particles. Their paths follow from its seed and its age, so none of them needs state. */
export interface Burst extends Point {
  kind: 'dust' | 'dash' | 'hurt' | 'spark' | Pickup['kind'] | Nest['kind'];
  bornAt: number;
  seed: number;
}

export interface World {
  /** Ticks since the start. */
  time: number;
  enemies: Enemy[];
  nests: Nest[];
  bursts: Burst[];
  /** The middle of the view. */
  camera: Point;
}

export interface Weather {
  gravity: Tracked<number>;
  wind: Tracked<number>;
  /** The speed that the wind is turning towards. */
  gust: Tracked<number>;
  /** How far the air has moved in all, which places the clouds and the leaves. */
  drift: Tracked<number>;
}

/** Everything that is recorded. Each field is a root of the same name. */
export interface State {
  player: Player;
  world: World;
  pickups: Pickup[];
  weather: Weather;
  score: Score;
}

/** The bugs stand for the game's code, so they are not recorded: a run made with one can be replayed without it. */
export interface Game extends State {
  bugs: ReadonlySet<Bug>;
  random(): number;
  /** Debug shapes, which the panel shows over the game in a pause. */
  draw: Rewind['draw'];
}
