import type { JSX } from 'preact';
import { useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import { messageOf } from '../../base/errors.js';
import { repeat } from '../../base/scheduler.js';
import type { Point } from '../../base/shapes.js';
import type { CanvasInspector } from '../../inspector/world/on-canvas.js';
import { refreshKeyOf, useQuery } from '../hooks.js';
import type { ViewProps } from '../model.js';
import { PALETTES } from '../styles/theme.js';
import { selectOnClick } from './clicks.js';
import { LayerSwitches, useLayerColors } from './layers.js';
import { type Drawn, paint } from './paint.js';
import { GameScreen } from './screen.js';

/** How often it looks whether the canvas or the game's camera has moved. */
const FOLLOW_MS = 16;
/** The camera has moved if any of these has. */
const LANDMARKS: Point[] = [
  [0, 0, 0],
  [100, 0, 0],
  [0, 100, 100],
];
const NO_PROJECTION = 'To see these shapes, tell the panel where the world is with rewind.setProjection().';

/** Draws the frame's debug shapes and the selection's trail over the game's own canvas. */
export function CanvasOverlay({ panel, status, game }: ViewProps & { game: CanvasInspector }): JSX.Element | null {
  const { hiddenLayers } = panel.settings;
  const isLive = status.mode === 'live';
  const refreshKey = refreshKeyOf(status);
  const anchor = game.mapping && panel.selected?.anchor;
  const { data: layers } = useQuery(isLive ? undefined : (signal) => game.shapes(signal), [], refreshKey, false);
  const traced = useQuery(
    anchor === undefined ? undefined : async (signal) => ({ anchor, ...(await game.trail(anchor, signal)) }),
    [anchor],
    refreshKey,
    isLive,
  );
  const trail = traced.data?.anchor === anchor && traced.data?.frames.length ? traced.data : undefined;
  const colorOf = useLayerColors(PALETTES.dark.series);
  const shapes = useMemo(
    () =>
      (layers ?? []).flatMap(({ name, bodies }) => {
        const color = colorOf(name);
        return hiddenLayers.includes(name) ? [] : bodies.map((body) => ({ ...body, color: body.color ?? color }));
      }),
    [layers, hiddenLayers],
  );

  const latest = useRef(shapes);
  latest.current = shapes;
  useLayoutEffect(() => (isLive ? undefined : selectOnClick(panel, game, () => latest.current)), [isLive]);
  useLayoutEffect(() => () => game.release(), []);
  if (!trail && !layers?.length) return null;

  const faulty = layers?.find(({ name, problem }) => problem !== undefined && !hiddenLayers.includes(name));
  const problem = !game.mapping ? NO_PROJECTION : faulty && `${faulty.name}: ${faulty.problem}`;
  return (
    <OverCanvas game={game} drawn={{ shapes, trail, isLive }} problem={problem}>
      {layers && (
        <LayerSwitches
          layers={layers}
          hidden={hiddenLayers}
          colorOf={({ name }) => colorOf(name)}
          onChange={(hidden) => panel.set({ hiddenLayers: hidden })}
        />
      )}
    </OverCanvas>
  );
}

interface OverCanvasProps {
  game: CanvasInspector;
  drawn: Drawn;
  problem: string | undefined;
  children: JSX.Element | undefined;
}

function OverCanvas({ game, drawn, problem, children }: OverCanvasProps): JSX.Element {
  const cover = useRef<HTMLDivElement>(null);
  const canvas = useRef<HTMLCanvasElement>(null);
  const [failure, setFailure] = useState<string | undefined>(undefined);
  const { shapes, trail, isLive } = drawn;

  useLayoutEffect(() => {
    let painted: string | undefined;
    function follow(): void {
      try {
        const screen = GameScreen.find(game.mapping);
        const landmarks = [...LANDMARKS, ...(trail?.at ? [trail.at] : [])];
        const places = landmarks.flatMap((point) => [screen?.project(point), screen?.project(point, trail?.object)]);
        const view = JSON.stringify([screen?.area, devicePixelRatio, places]);
        if (view === painted) return;
        painted = view;
        cover.current!.hidden = !screen;
        if (!screen) return;
        for (const [side, pixels] of Object.entries(screen.area)) cover.current!.style.setProperty(side, `${pixels}px`);
        paint(canvas.current!, screen, drawn);
        setFailure(undefined);
      } catch (error) {
        painted = undefined;
        canvas.current!.width = 0;
        setFailure(`The projection threw: ${messageOf(error)}`);
      }
    }
    follow();
    return repeat(follow, FOLLOW_MS);
  }, [shapes, trail, isLive]);

  const said = failure ?? problem;
  const label = `${shapes.length} debug shapes${trail ? ` and a trail at frame ${trail.frame}` : ''}`;
  return (
    <div class="over-canvas" ref={cover}>
      <canvas ref={canvas} role="img" aria-label={label} />
      <div class="layers" role="group" aria-label="Layers">
        {children}
        {said && <p role="alert">{said}</p>}
      </div>
    </div>
  );
}
