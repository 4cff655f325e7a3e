import type { JSX } from 'preact';
import { useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import type { Point } from '../../../base/shapes.js';
import { entityIn } from '../../../inspector/entity-id.js';
import type { WorldInspector } from '../../../inspector/inspector.js';
import { inspectWorldOf } from '../../../inspector/world/inspect-world.js';
import { originOf } from '../../../inspector/world/shapes.js';
import type { Axes, Bodies } from '../../../inspector/world/types.js';
import { LayerSwitches, useLayerColors } from '../../canvas/layers.js';
import { isClick, type Pixel } from '../../canvas/pick.js';
import { classes } from '../../format.js';
import { refreshKeyOf, useQuery } from '../../hooks.js';
import type { PanelTab, Selection, ViewProps } from '../../model.js';
import { PALETTES } from '../../styles/theme.js';
import { StateTab } from '../../tabs/state.js';
import { TableTab } from '../../tabs/table.js';
import { Button, Empty, Problem } from '../../widgets/controls.js';
import { WORLD_SHEET } from '../styles.js';
import { type Placed, WorldRenderer } from './renderer.js';
import { loadWorldSettings, saveWorldSettings, type WorldSettings } from './settings.js';

const AXES: Record<Axes, string> = { 'y-down': 'y runs down', 'z-up': 'z is up', 'y-up': 'y is up' };

export function worldTab(world: WorldInspector, scope: string): PanelTab {
  return {
    id: 'world',
    title: 'World',
    View(props): JSX.Element {
      const { file } = props.panel;
      const shown = useMemo(() => (file ? inspectWorldOf(file.history) : world), [file]);
      return <WorldView {...props} world={shown} scope={file?.name ?? scope} />;
    },
    start(panel): () => void {
      panel.root.adoptedStyleSheets = [...panel.root.adoptedStyleSheets, WORLD_SHEET];
      return () => undefined;
    },
  };
}

function WorldView({ panel, status, world, scope }: ViewProps & { world: WorldInspector; scope: string }): JSX.Element {
  const [choices, setChoices] = useState(() => loadWorldSettings(scope));
  const canvas = useRef<HTMLCanvasElement>(null);
  const labels = useRef<HTMLDivElement>(null);
  const renderer = useRef<WorldRenderer>(null);
  const pressed = useRef<Pixel>(null);
  const { frame } = status;
  const scenery = useQuery((signal) => world.scenery({}, signal), [], `${status.revision}`, false);
  const moving = useQuery((signal) => world.bodies({ frame }, signal), [], refreshKeyOf(status), false);

  const palette = PALETTES[panel.theme];
  const still = scenery.data?.layers ?? [];
  const layers = [...still, ...(moving.data?.layers ?? [])];
  const { hidden = [], beside = 'State' } = choices;
  const movingColor = useLayerColors(palette.series);
  const colorOf = (layer: Bodies): string => (still.includes(layer) ? palette.edge : movingColor(layer.name));
  // Until both are here, a view fitted to one might miss the other.
  const bodies = useMemo(
    () =>
      (scenery.data && moving.data ? layers : [])
        .filter(({ name }) => !hidden.includes(name))
        .flatMap((layer) =>
          layer.bodies.map((body): Placed => ({
            ...body,
            layer: layer.name,
            isDebug: layer.isDebug,
            color: body.color ?? colorOf(layer),
          })),
        ),
    [scenery.data, moving.data, choices.hidden, palette],
  );
  const hasDepth = useRef(false);
  hasDepth.current ||= layers.some((layer) => layer.bodies.some((body) => originOf(body)[2]));
  const axes = choices.axes ?? scenery.data?.axes ?? (hasDepth.current ? 'y-up' : 'y-down');
  const mode = choices.mode ?? (axes === 'y-up' ? '3D' : '2D');

  const selected = selectedOf(bodies, panel.selected);
  const anchor = panel.selected?.anchor;
  /** It outlasts the body, so that the trail stays in the frames before a birth and after a death. */
  const traced = useRef<{ anchor?: string; subject?: { layer: string; key: string } }>({});
  const entity = entityIn(anchor);
  if (selected || !entity || entity !== entityIn(traced.current.anchor))
    traced.current = {
      anchor,
      subject: selected && { layer: selected.layer, key: entity ? selected.key! : selected.path! },
    };
  const { subject } = traced.current;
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
    const shown = moving.data?.frame ?? frame;
    const past = frames.filter((each) => each < shown).length;
    if (selected) points.splice(past, frames[past] === shown ? 1 : 0, originOf(selected));
    renderer.current?.show({ mode, axes, palette, bodies, selected, trail: { points, past } });
  }, [mode, axes, bodies, selected, trail]);

  function choose(changes: WorldSettings): void {
    saveWorldSettings(scope, changes);
    setChoices({ ...choices, ...changes });
  }

  function onPointerUp({ offsetX, offsetY, button }: PointerEvent): void {
    const click = { x: offsetX, y: offsetY };
    if (button !== 0 || !isClick(pressed.current, click)) return;
    const body = renderer.current!.pick(click);
    if (body) void panel.reveal(body.key ?? body.path!, moving.data?.frame);
    else panel.select(undefined);
  }

  const span = trail?.key === subject?.key && trail?.frames.length ? trail.frames : undefined;
  const Beside = beside === 'Table' ? TableTab : StateTab;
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
          <LayerSwitches
            layers={layers}
            hidden={hidden}
            colorOf={colorOf}
            onChange={(next) => choose({ hidden: next })}
          />
          <span class="beside" role="group" aria-label="Beside the world">
            {(['State', 'Table'] as const).map((each) => (
              <Button
                label={each}
                hint={`Show the ${each.toLowerCase()} beside the world`}
                pressed={beside === each}
                onClick={() => choose({ beside: each })}
              />
            ))}
          </span>
        </div>
        <div class="viewport">
          <canvas
            ref={canvas}
            role="img"
            aria-label={`The world at frame ${moving.data?.frame ?? frame}${span ? `, with a trail from frame ${span[0]} to ${span.at(-1)}` : ''}`}
            onPointerDown={({ offsetX, offsetY }) => (pressed.current = { x: offsetX, y: offsetY })}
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
      <div class={classes('side', beside === 'Table' && 'is-wide')}>
        <Beside panel={panel} status={status} />
      </div>
    </div>
  );
}

/** The body that the selected value is, or is a part of. Any component of an ECS entity stands for the whole. */
function selectedOf(bodies: Placed[], selection: Selection | undefined): Placed | undefined {
  if (!selection) return undefined;
  const { anchor } = selection;
  const entity = entityIn(anchor);
  const nameOf = ({ key, path }: Placed): string | undefined => (entity ? key : path);
  const own = bodies.filter(
    (body) => !body.isDebug && body.path !== undefined && (!entity || entityIn(body.key) === entity),
  );
  const holders = own.filter((body) => `${anchor}.`.startsWith(`${nameOf(body)}.`));
  return holders.sort((a, b) => nameOf(b)!.length - nameOf(a)!.length).at(0) ?? (entity ? own.at(0) : undefined);
}
