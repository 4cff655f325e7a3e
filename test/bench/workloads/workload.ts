export interface Vector {
  x: number;
  y: number;
}

export interface Entity {
  id: number;
  type: string;
  hp: number;
  alive: boolean;
  pos: Vector;
  vel: Vector;
}

/** How a game makes new objects. A contender that needs classes of its own supplies them here. */
export interface Factory {
  entity(fields: Entity): Entity;
  vector(x: number, y: number): Vector;
}

export const PLAIN: Factory = {
  entity: (fields: Entity): Entity => fields,
  vector: (x: number, y: number): Vector => ({ x, y }),
};

/** A deterministic game. Frame 0 is what `create` returns, and tick `n` turns frame `n` into frame `n + 1`. */
export interface Workload<State extends object = object> {
  readonly name: string;
  readonly kind: 'entities' | 'columns' | 'engine';
  /** How many ticks a full run times, if the contender is fast enough. */
  readonly ticks: number;
  /** Ticks timed together for the median, where one alone is near the timer's resolution. */
  readonly batch?: number;
  /** Replaces tickback's default, where that would hold too few frames to measure. */
  readonly maxBytes?: number;
  create(): State;
  step(state: State, tick: number, make: Factory): void;
}
