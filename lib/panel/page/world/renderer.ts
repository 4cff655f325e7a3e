import * as THREE from 'three';
import type { Point } from '../../../base/shapes.js';
import { originOf } from '../../../inspector/world/shapes.js';
import type { Axes, Body } from '../../../inspector/world/types.js';
import { type Footprint, footprintOf, pick, type Pixel } from '../../canvas/pick.js';
import { strokesOf } from '../../canvas/strokes.js';
import type { Palette } from '../../styles/theme.js';
import { Rig } from './cameras.js';
import {
  arrowHead,
  gridUnder,
  Lines,
  ringAround,
  type Segment,
  segmentsThrough,
  type Solid,
  Solids,
} from './meshes.js';
import { loadWorldSettings, type Mode, saveWorldSettings } from './settings.js';
import { boundsOf, sizeOf, toScene } from './space.js';

const DOTS_ACROSS = 200;
/** More labels than this cannot be read, so none is shown until the camera is closer. */
const MAX_LABELS = 100;
/** More spheres than this are drawn with few faces. */
const CROWD = 1000;

export type Placed = Body & { layer: string; color: string; isDebug?: boolean };

export interface Picture {
  mode: Mode;
  axes: Axes;
  palette: Palette;
  bodies: Placed[];
  selected: Placed | undefined;
  /** The first `past` points are before the frame shown. */
  trail: { points: Point[]; past: number };
}

/** The three.js side of the world view. It draws only when the picture or the camera has changed. */
export class WorldRenderer {
  private readonly renderer: THREE.WebGLRenderer;
  private readonly scene = new THREE.Scene();
  private readonly ambient = new THREE.AmbientLight();
  private readonly sun = new THREE.DirectionalLight();
  private readonly grid = new Lines(1);
  private readonly boxes = new Solids(new THREE.BoxGeometry());
  private readonly lines = new Lines(1.5);
  private readonly discs = new Solids(new THREE.CircleGeometry(0.5, 20).rotateX(-Math.PI / 2));
  private readonly spheres = new Solids(new THREE.SphereGeometry(0.5, 20, 10));
  private readonly roughSpheres = new Solids(new THREE.IcosahedronGeometry(0.5));
  private readonly outlines = new Lines(1.5);
  private readonly trail = new Lines(2);
  private readonly observer = new ResizeObserver(() => this.redraw());
  private rig: Rig | undefined;
  private picture: Picture | undefined;
  /** Taken when the view is fitted, so that the grid and the dots do not change as things move. */
  private bounds: THREE.Box3 | undefined;
  private needsPose = true;
  private request: number | undefined;

  constructor(
    private readonly canvas: HTMLCanvasElement,
    private readonly labels: HTMLElement,
    private readonly scope: string,
  ) {
    this.renderer = new THREE.WebGLRenderer({ canvas, antialias: true, alpha: true });
    this.sun.position.set(1, 3, 2);
    this.scene.add(this.ambient, this.sun);
    [this.grid, this.boxes, this.lines, this.discs, this.spheres, this.roughSpheres, this.outlines, this.trail].forEach(
      (part, order) => this.scene.add(Object.assign(new THREE.Group(), { renderOrder: order }).add(part)),
    );
    this.observer.observe(canvas);
  }

  show(picture: Picture): void {
    if (picture.mode !== this.rig?.mode) this.mountRig(picture.mode);
    if (this.picture?.bodies.length && picture.axes !== this.picture.axes) this.fit();
    this.picture = picture;
    this.redraw();
  }

  /** Brings everything into sight, and forgets where the cameras were. */
  fit(): void {
    saveWorldSettings(this.scope, { poses: {} });
    this.bounds = undefined;
    this.needsPose = true;
    this.redraw();
  }

  /** The selectable body at a point on the canvas. */
  pick(click: Pixel): Placed | undefined {
    const bodies = this.rig && this.picture?.bodies.filter(({ path }) => path !== undefined);
    return pick(bodies ?? [], (body) => this.footprintOf(body), click);
  }

  dispose(): void {
    cancelAnimationFrame(this.request ?? 0);
    this.observer.disconnect();
    this.rig?.controls.dispose();
    this.renderer.dispose();
    // A page may hold only a few WebGL contexts, and the garbage collector is slow to free one.
    this.renderer.forceContextLoss();
  }

  private get dot(): number {
    return (this.bounds?.getSize(new THREE.Vector3()).length() ?? 1) / DOTS_ACROSS;
  }

  private mountRig(mode: Mode): void {
    this.rig?.controls.dispose();
    const rig = (this.rig = new Rig(mode, this.canvas));
    this.needsPose = true;
    rig.controls.addEventListener('change', () => this.redraw());
    rig.controls.addEventListener('end', () =>
      saveWorldSettings(this.scope, { poses: { ...loadWorldSettings(this.scope).poses, [mode]: rig.pose } }),
    );
  }

  private redraw(): void {
    this.request ??= requestAnimationFrame(() => {
      this.request = undefined;
      if (this.picture && this.rig && this.canvas.clientHeight > 0) this.draw(this.picture, this.rig);
    });
  }

  private draw(picture: Picture, rig: Rig): void {
    const { clientWidth: width, clientHeight: height } = this.canvas;
    const { renderer } = this;
    if (
      renderer.getPixelRatio() !== devicePixelRatio ||
      !renderer.getSize(new THREE.Vector2()).equals(new THREE.Vector2(width, height))
    )
      renderer.setDrawingBufferSize(width, height, devicePixelRatio);
    if (picture.bodies.length > 0) this.bounds ??= boundsOf(picture.bodies, picture.axes);
    if (this.bounds && this.needsPose) {
      const pose = loadWorldSettings(this.scope).poses?.[rig.mode];
      rig.prepare(width, height);
      if (pose) rig.pose = pose;
      else rig.fit(this.bounds);
      this.needsPose = false;
    }
    rig.prepare(width, height);
    this.build(picture);
    renderer.render(this.scene, rig.camera);
    this.label(picture);
  }

  private build({ mode, axes, palette, bodies, selected, trail }: Picture): void {
    const isFlat = mode === '2D';
    const { dot } = this;
    const colors = new Map<string, THREE.Color>();
    const colorOf = (css: string): THREE.Color => colors.get(css) ?? colors.set(css, new THREE.Color(css)).get(css)!;
    const sceneOf = (points: readonly Point[]): THREE.Vector3[] => points.map((point) => toScene(point, axes));
    const [boxes, spheres, lines, outlines]: [Solid[], Solid[], Segment[][], Segment[][]] = [[], [], [], []];
    for (const body of bodies) {
      const color = colorOf(body.color);
      if (body.type === 'label') continue;
      if (!('at' in body) || (body.isDebug && body.type !== 'point')) {
        const strokes = strokesOf(body, axes).map(sceneOf);
        if (body.type === 'ray') strokes.push(arrowHead(strokes[0], dot * 2));
        (body.isDebug ? outlines : lines).push(strokes.flatMap((stroke) => segmentsThrough(stroke, () => color)));
      } else {
        const turn = body.type === 'box' ? (body.angle ?? 0) * (axes === 'y-down' ? -1 : 1) : 0;
        (body.type === 'box' ? boxes : spheres).push({
          at: toScene(body.at, axes),
          size: sizeOf(body, axes, dot),
          turn,
          color,
        });
      }
    }
    const fade = (index: number): THREE.Color =>
      index >= trail.past
        ? colorOf(palette.dim)
        : colorOf(palette.edge)
            .clone()
            .lerp(colorOf(palette.paused), (index + 1) / trail.past);
    const size = selected && sizeOf(selected, axes, dot);
    const ring = size
      ? ringAround(toScene(originOf(selected), axes), Math.max(size.x, size.z) * 0.7 + dot, colorOf(palette.paused))
      : [];
    // An intensity of π shows a colour as it is.
    this.ambient.intensity = Math.PI * (isFlat ? 1 : 0.45);
    this.sun.intensity = isFlat ? 0 : Math.PI * 0.7;
    this.grid.show(this.bounds ? gridUnder(this.bounds, colorOf(palette.line)) : [], true);
    this.boxes.show(boxes, isFlat);
    this.lines.show(lines.flat(), isFlat);
    this.outlines.show(outlines.flat(), true);
    const round = isFlat ? this.discs : spheres.length > CROWD ? this.roughSpheres : this.spheres;
    for (const each of [this.discs, this.spheres, this.roughSpheres]) each.show(each === round ? spheres : [], isFlat);
    this.trail.show([...segmentsThrough(sceneOf(trail.points), fade), ...ring], true);
  }

  private label({ bodies, selected }: Picture): void {
    const inSight = bodies.filter((body) => body.label !== undefined && body !== selected && this.spotOf(body));
    const labelled = inSight.length > MAX_LABELS ? [] : inSight;
    const { labels } = this;
    let count = 0;
    for (const body of selected ? [...labelled, selected] : labelled) {
      const spot = this.spotOf(body);
      if (!spot) continue;
      const span = (labels.children[count++] ?? labels.appendChild(document.createElement('span'))) as HTMLElement;
      const corners = body.type === 'box' ? this.footprintOf(body).points : [];
      const top = corners.length > 0 ? Math.min(...corners.map(({ y }) => y)) : spot.y - spot.radius;
      span.textContent = body.label ?? body.path ?? '';
      Object.assign(span.style, { left: `${spot.x}px`, top: `${top - 3}px` });
    }
    while (labels.children.length > count) labels.lastChild!.remove();
  }

  private footprintOf(body: Body): Footprint {
    const { axes } = this.picture!;
    const spot = body.type === 'sphere' || body.type === 'point' ? this.spotOf(body) : undefined;
    if (spot) return { points: [spot], radius: spot.radius };
    return footprintOf(body, (point) => this.rig!.project(toScene(point, axes)), 0, axes);
  }

  private spotOf(body: Body): { x: number; y: number; radius: number } | undefined {
    const { axes } = this.picture!;
    const spot = this.rig!.project(toScene(originOf(body), axes));
    const size = sizeOf(body, axes, this.dot);
    return spot?.isInSight ? { x: spot.x, y: spot.y, radius: (Math.max(size.x, size.z) / 2) * spot.scale } : undefined;
  }
}
