// The players and their connections. They stand outside the game, as real clients would.
import { query } from 'bitecs';
import { seededRandom } from '../seeded-random.js';
import type { Arrivals } from './systems.js';
import type { Arena, Command } from './world.js';

/** In ticks. `dropOut` is the chance in each tick that the line goes silent for a while. */
interface Line {
  latency: number;
  jitter: number;
  dropOut: number;
}

const GOOD: Line = { latency: 1, jitter: 1.3, dropOut: 0 };
const POOR: Line = { latency: 4, jitter: 5, dropOut: 0.012 };
const RANGE = 20;

class Bot {
  private readonly onTheWay: { due: number; command: Command }[] = [];
  private heading: number;
  private silentUntil = 0;

  constructor(
    private readonly entity: number,
    private readonly line: Line,
    private readonly random: () => number,
  ) {
    this.heading = random() * Math.PI * 2;
  }

  /** Sends this tick's command, and returns those that arrive. As over TCP, a late one holds up those behind it. */
  exchange(arena: Arena, tick: number): Command[] {
    const { line, random, onTheWay } = this;
    if (tick > this.silentUntil && random() < line.dropOut) this.silentUntil = tick + 10 + random() * 20;
    const due = Math.max(this.silentUntil, tick + line.latency + Math.floor(random() * line.jitter));
    onTheWay.push({ due, command: this.think(arena) });
    const late = onTheWay.findIndex((packet) => packet.due > tick);
    return onTheWay.splice(0, late < 0 ? onTheWay.length : late).map(({ command }) => command);
  }

  private think(arena: Arena): Command {
    const { entity, random } = this;
    const { Position, Player } = arena.components;
    const towards = (other: number): [number, number] => [
      Position.x[other] - Position.x[entity],
      Position.y[other] - Position.y[entity],
    ];
    const [[x, y] = [RANGE, 0]] = [...query(arena, [Player])]
      .filter((other) => Player.team[other] !== Player.team[entity])
      .map(towards)
      .sort((a, b) => Math.hypot(...a) - Math.hypot(...b));
    const isOutside = Math.hypot(Position.x[entity] / 26, Position.y[entity] / 16) > 1;
    const home = Math.atan2(-Position.y[entity], -Position.x[entity]);
    this.heading += (random() - 0.5) * 0.5 + (isOutside ? Math.sin(home - this.heading) * 0.25 : 0);
    const aim = Math.atan2(y, x) + (random() - 0.5) * 0.4;
    return { moveX: Math.cos(this.heading), moveY: Math.sin(this.heading), aim, fires: Math.hypot(x, y) < RANGE };
  }
}

/** Returns a function to call each tick. The player `poor` has a poor connection. */
export function connectBots(arena: Arena, seed: number, poor: number): () => Arrivals {
  const random = seededRandom(seed);
  const bots = new Map<number, Bot>();
  let tick = 0;
  return () => {
    tick++;
    const arrivals: Arrivals = {};
    for (const entity of [...query(arena, [arena.components.Player])]) {
      if (!bots.has(entity)) bots.set(entity, new Bot(entity, entity === poor ? POOR : GOOD, random));
      arrivals[entity] = bots.get(entity)!.exchange(arena, tick);
    }
    return arrivals;
  };
}
