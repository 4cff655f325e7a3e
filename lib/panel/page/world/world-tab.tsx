import type { JSX } from 'preact';
import { useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import type { WorldInspector } from '../../../inspector/inspector.js';
import { inspectWorld } from '../../../inspector/world/inspect-world.js';
import type { Axes, Bodies, Point } from '../../../inspector/world/types.js';
import { refreshKeyOf, useQuery } from '../../hooks.js';
import type { OpenFile, PanelTab, ViewProps } from '../../model.js';
import { PALETTES } from '../../styles/theme.js';
import { StateTab } from '../../tabs/state.js';
import { Button, Empty, Problem } from '../../widgets/controls.js';
import { WORLD_SHEET } from '../styles.js';
import { type Placed, WorldRenderer } from './renderer.js';
import { loadWorldSettings, saveWorldSettings, type WorldSettings } from './settings.js';
import { anchorOf } from './space.js';

/** A pointer that moves further than this between press and release has dragged the camera. */
const CLICK_PIXELS = 4;
const AXES: Record<Axes, string> = { 'y-down': 'y runs down', 'z-up': 'z is up', 'y-up': 'y is up' };

export function worldTab(world: WorldInspector, scope: string): PanelTab {
  return {
    id: 'world',
    title: 'World',
    View(props): JSX.Element {
      const { file } = props.panel;
      const shown = useMemo(() => (file ? worldOf(file) : world), [file]);
      return <WorldView {...props} world={shown} scope={file?.name ?? scope} />;
    },
    start(panel): () => void {
      panel.root.adoptedStyleSheets = [...panel.root.adoptedStyleSheets, WORLD_SHEET];
      return () => undefined;
    },
  };
}

function worldOf({ history }: OpenFile): WorldInspector {
  return inspectWorld({ source: () => history.source });
}

function WorldView({ panel, status, world, scope }: ViewProps & { world: WorldInspector; scope: string }): JSX.Element {
  const [choices, setChoices] = useState(() => loadWorldSettings(scope));
  const canvas = useRef<HTMLCanvasElement>(null);
  const labels = useRef<HTMLDivElement>(null);
  const renderer = useRef<WorldRenderer>(null);
  const pressed = useRef<[x: number, y: number]>(null);
  const { frame } = status;
  const scenery = useQuery((signal) => world.scenery({}, signal), [], `${status.revision}`, false);
  const moving = useQuery((signal) => world.bodies({ frame }, signal), [], refreshKeyOf(status), false);

  const palette = PALETTES[panel.theme];
  const still = scenery.data?.layers ?? [];
  const layers = [...still, ...(moving.data?.layers ?? [])];
  const { hidden = [] } = choices;
  /** In the order first seen, so that a layer keeps its colour when another empties. */
  const seen = useRef(new Map<string, number>()).current;
  for (const { name } of moving.data?.layers ?? []) if (!seen.has(name)) seen.set(name, seen.size);
  const colorOf = (layer: Bodies): string =>
    still.includes(layer) ? palette.edge : palette.series[seen.get(layer.name)! % palette.series.length];
  // Until both are here, a view fitted to one might miss the other.
  const bodies = useMemo(
    () =>
      (scenery.data && moving.data ? layers : [])
        .filter(({ name }) => !hidden.includes(name))
        .flatMap((layer) =>
          layer.bodies.map((body): Placed => ({ ...body, layer: layer.name, color: body.color ?? colorOf(layer) })),
        ),
    [scenery.data, moving.data, choices.hidden, palette],
  );
  const hasDepth = useRef(false);
  hasDepth.current ||= layers.some((layer) => layer.bodies.some((body) => anchorOf(body)[2]));
  const axes = choices.axes ?? scenery.data?.axes ?? (hasDepth.current ? 'y-up' : 'y-down');
  const mode = choices.mode ?? (axes === 'y-up' ? '3D' : '2D');

  const selected = selectedOf(bodies, panel.selected);
  const subject = selected && { layer: selected.layer, key: selected.key ?? selected.path! };
  const { data: trail } = useQuery(
    subject && (async (signal) => ({ key: subject.key, ...(await world.trail({ ...subject, frame }, signal)) })),
    [subject],
    refreshKeyOf(status),
    status.mode === 'live',
  );

  useLayoutEffect(() => {
    const made = (renderer.current = new WorldRenderer(canvas.current!, labels.current!, scope));
    return () => made.dispose();
  }, []);
  useLayoutEffect(() => {
    const { frames = [], points: parts = [] } = trail?.key === subject?.key ? (trail ?? {}) : {};
    const points = frames.map((_, at): Point => [parts[at * 3], parts[at * 3 + 1], parts[at * 3 + 2]]);
    const past = frames.filter((each) => each < (moving.data?.frame ?? frame)).length;
    if (selected) points.splice(past, 0, anchorOf(selected));
    renderer.current?.show({ mode, axes, palette, bodies, selected, trail: { points, past } });
  }, [mode, axes, bodies, selected, trail]);

  function choose(changes: WorldSettings): void {
    saveWorldSettings(scope, changes);
    setChoices({ ...choices, ...changes });
  }

  function onPointerUp({ offsetX, offsetY, button }: PointerEvent): void {
    const start = pressed.current;
    if (!start || button !== 0 || Math.hypot(offsetX - start[0], offsetY - start[1]) > CLICK_PIXELS) return;
    const body = renderer.current!.pick(offsetX, offsetY);
    if (body) void panel.reveal(body.key ?? body.path!);
    else panel.select(undefined);
  }

  const toggle = (name: string): void =>
    choose({ hidden: hidden.includes(name) ? hidden.filter((other) => other !== name) : [...hidden, name] });
  const faulty = layers.find(({ problem }) => problem !== undefined);
  return (
    <div class="world">
      <div class="pane">
        <div class="bar">
          {(['2D', '3D'] as const).map((each) => (
            <Button label={each} pressed={mode === each} onClick={() => choose({ mode: each })} />
          ))}
          <Button label="Fit" hint="Bring everything into sight" onClick={() => renderer.current!.fit()} />
          <select
            aria-label="Axes"
            value={axes}
            onChange={({ currentTarget }) => choose({ axes: currentTarget.value as Axes })}
          >
            {Object.entries(AXES).map(([value, text]) => (
              <option value={value}>{text}</option>
            ))}
          </select>
          {layers.map((layer) => (
            <label key={layer.name} class="layer">
              <input
                type="checkbox"
                style={{ accentColor: colorOf(layer) }}
                checked={!hidden.includes(layer.name)}
                onChange={() => toggle(layer.name)}
              />
              {layer.name} <span class="dim">{layer.bodies.length}</span>
            </label>
          ))}
        </div>
        <div class="viewport">
          <canvas
            ref={canvas}
            role="img"
            aria-label={`The world at frame ${moving.data?.frame ?? frame}${trail?.frames.length ? ', with a trail' : ''}`}
            onPointerDown={({ offsetX, offsetY }) => (pressed.current = [offsetX, offsetY])}
            onPointerUp={onPointerUp}
          />
          <div class="labels" ref={labels} />
          {moving.data && layers.length === 0 && (
            <Empty title="Nothing in this frame has a position">
              <p>
                Objects with a <code>position</code>, a <code>pos</code>, or an <code>x</code> and a <code>y</code> are
                drawn here.
              </p>
            </Empty>
          )}
        </div>
        <Problem text={scenery.error ?? moving.error ?? (faulty && `${faulty.name}: ${faulty.problem}`)} />
      </div>
      <div class="side">
        <StateTab panel={panel} status={status} />
      </div>
    </div>
  );
}

/** The body that the selected value is, or is a part of. */
function selectedOf(bodies: Placed[], selection: ViewProps['panel']['selected']): Placed | undefined {
  if (!selection) return undefined;
  return bodies.find(({ key, path }) => {
    const [own, selected] = key?.startsWith('#') ? [key, selection.anchor] : [path, selection.path];
    return own !== undefined && `${selected}.`.startsWith(`${own}.`);
  });
}
