import { rmSync } from 'node:fs';
import { createRewind, tracked } from 'tickback';
import { createConsole } from 'tickback/console';
import { temporaryFolder } from '../support/processes.js';

export class Npc {
  @tracked accessor hp = 5;
  mood = tracked('calm');
  pos = { x: 0, y: 0 };
  constructor(
    public name: string,
    public x: number,
  ) {}
  heal(amount) {
    return (this.hp += amount);
  }
  explode() {
    throw new Error('boom');
  }
}

export function createWorld() {
  return {
    ticks: 0,
    player: { x: 1, y: 2, hp: 10, name: 'Ada', god: false, flags: 12, gold: 7n, target: null as Npc | null, _seed: 1 },
    npcs: [new Npc('a', 10), new Npc('b', 20), new Npc('c', 30)],
    items: new Map([
      ['iron key', 1],
      ['gem', 2],
    ]),
    tags: new Set(['new']),
    bytes: Uint8Array.of(250, 0),
    hud: { visible: true },
  };
}

const folders: string[] = [];
afterEach(() => folders.splice(0).forEach((folder) => rmSync(folder, { recursive: true, force: true })));

export function newFolder() {
  folders.push(temporaryFolder());
  return folders.at(-1)!;
}

/** A game that has run one tick. Each tick takes one hp from the player and moves the first npc. */
export function start(options = {}, way = 'track') {
  const rewind = createRewind({ outsideWrites: false });
  const game: ReturnType<typeof createWorld> = rewind[way]('game', createWorld());
  const update = rewind.loop(function drain() {
    game.ticks++;
    game.player.hp--;
    if (game.npcs[0]) game.npcs[0].x++;
  });
  const tick = (count = 1) => Array.from({ length: count }, () => update());
  tick();
  const folder = newFolder();
  const shell = createConsole(rewind, { folder, ...options });
  const ok = (line: string) => {
    const result = shell.run(line);
    expect(result).toEqual({ ok: true, text: expect.any(String) });
    return result.text;
  };
  /** Also checks that the line changed nothing. */
  const refused = (line: string) => {
    const before = shell.run('print game.*.*').text;
    const result = shell.run(line);
    expect(result).toMatchObject({ ok: false });
    expect(shell.run('print game.*.*').text).toBe(before);
    return result.text;
  };
  return { rewind, game, tick, shell, ok, refused, folder };
}
