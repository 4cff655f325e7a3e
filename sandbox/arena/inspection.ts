// What the arena tells the inspector about itself. All of it is optional.
import { query } from 'bitecs';
import type { Layer, MatchOptions, Shape } from 'tickback/node';
import { addMedkit, addPlayer } from './systems.js';
import { type Arena, type Components, despawn, FULL_HEALTH, nameOf, PLAYER_RADIUS, TEAMS, WALLS } from './world.js';

const TEAM_COLORS = ['#f2555a', '#4c8dff'];

/** A shape for each entity that has the component in the frame shown. */
function layerOf<Name extends keyof Components>(
  name: Name,
  draw: (entity: number, at: [number, number, number], store: Components[Name]) => Shape,
): Layer {
  return (get) => {
    const { x, y } = get<Components['Position']>('ecs.Position');
    const store = get<Components[Name]>(`ecs.${name}`);
    return [...get<Uint8Array>(`ecs.entities.${name}`)].flatMap((has, entity) =>
      has ? { ...draw(entity, [x[entity], y[entity], PLAYER_RADIUS], store), path: `ecs.Position.x.${entity}` } : [],
    );
  };
}

const LAYERS: Record<string, Layer> = {
  walls: WALLS.map(({ x, y, width, depth }) => ({ type: 'box', at: [x, y, 1], size: [width, depth, 2] })),
  players: layerOf('Player', (entity, at, { team, health }) => ({
    type: 'sphere',
    at,
    radius: PLAYER_RADIUS,
    color: TEAM_COLORS[team[entity]],
    label: `${nameOf(entity)} ${health[entity]}`,
  })),
  shots: layerOf('Shot', (_, at) => ({ type: 'sphere', at, radius: 0.25 })),
  medkits: layerOf('Medkit', (_, at) => ({ type: 'box', at, size: [0.9, 0.9, 0.9], angle: Math.PI / 4 })),
};

export function inspectionOf(arena: Arena): MatchOptions {
  const { Player } = arena.components;
  const remove = (row: number | string): void => despawn(arena, Number(row));
  function fields(): Record<string, number> {
    const players = [...query(arena, [Player])];
    const score = (team: number): number =>
      players.reduce((sum, player) => sum + (Player.team[player] === team ? Player.kills[player] : 0), 0);
    return { Players: players.length, Red: score(0), Blue: score(1) };
  }
  return {
    fields,
    entities: {
      'ecs.Medkit': { create: () => addMedkit(arena, [0, 8]), remove },
      'ecs.Player': { create: () => addPlayer(arena, [0, -8]), remove },
      'ecs.*': { remove },
    },
    enums: { 'ecs.Player.team.*': TEAMS },
    hints: {
      'ecs.Player.health.*': `From 1 to ${FULL_HEALTH}`,
      'ecs.Player.reload.*': 'Ticks until the next shot',
      'ecs.Position.*.*': 'Metres from the centre. Set it to teleport',
    },
    world: { axes: 'z-up', layers: LAYERS },
  };
}
