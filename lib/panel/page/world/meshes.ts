import * as THREE from 'three';
import { LineMaterial } from 'three/addons/lines/LineMaterial.js';
import { LineSegments2 } from 'three/addons/lines/LineSegments2.js';
import { LineSegmentsGeometry } from 'three/addons/lines/LineSegmentsGeometry.js';

const UP = new THREE.Vector3(0, 1, 0);
const MOST_GRID_LINES = 30;

export interface Solid {
  at: THREE.Vector3;
  size: THREE.Vector3;
  turn: number;
  color: THREE.Color;
}

export interface Segment {
  ends: [THREE.Vector3, THREE.Vector3];
  color: THREE.Color;
}

/** Any number of one shape, in one draw call. */
export class Solids extends THREE.Object3D {
  private readonly material = new THREE.MeshLambertMaterial();
  private mesh: THREE.InstancedMesh | undefined;

  constructor(private readonly geometry: THREE.BufferGeometry) {
    super();
  }

  /** In a flat picture, what comes later lies on top. */
  show(solids: readonly Solid[], isFlat: boolean): void {
    if (!this.mesh || this.mesh.instanceMatrix.count < solids.length) {
      this.mesh?.dispose();
      this.mesh = new THREE.InstancedMesh(this.geometry, this.material, solids.length * 2 + 16).setColorAt(
        0,
        new THREE.Color(),
      );
      this.mesh.frustumCulled = false;
      this.clear().add(this.mesh);
    }
    const { mesh } = this;
    const [matrix, rotation] = [new THREE.Matrix4(), new THREE.Quaternion()];
    solids.forEach(({ at, size, turn, color }, index) => {
      mesh.setMatrixAt(index, matrix.compose(at, rotation.setFromAxisAngle(UP, turn), size));
      mesh.setColorAt(index, color);
    });
    mesh.count = solids.length;
    mesh.instanceMatrix.needsUpdate = mesh.instanceColor!.needsUpdate = true;
    this.material.depthTest = !isFlat;
  }
}

/** WebGL's own lines are one pixel wide, whatever is asked. */
export class Lines extends LineSegments2 {
  constructor(linewidth: number) {
    super(new LineSegmentsGeometry(), new LineMaterial({ linewidth, vertexColors: true }));
    this.frustumCulled = false;
  }

  show(segments: readonly Segment[], isOnTop: boolean): void {
    this.visible = segments.length > 0;
    if (!this.visible) return;
    this.geometry.dispose();
    this.geometry = new LineSegmentsGeometry()
      .setPositions(segments.flatMap(({ ends }) => ends.flatMap((end) => end.toArray())))
      .setColors(segments.flatMap(({ color }) => [...color, ...color]));
    this.material.depthTest = !isOnTop;
  }
}

export function segmentsThrough(points: THREE.Vector3[], colorAt: (index: number) => THREE.Color): Segment[] {
  return points.slice(1).map((point, index) => ({ ends: [points[index], point], color: colorAt(index) }));
}

/** Lines on the ground under `bounds`, a round number of units apart. */
export function gridUnder({ min, max }: THREE.Box3, color: THREE.Color): Segment[] {
  const least = min.distanceTo(max) / MOST_GRID_LINES;
  const power = 10 ** Math.floor(Math.log10(least));
  const step = power * ([1, 2, 5].find((each) => each * power >= least) ?? 10);
  const outwards = (low: number, high: number): number[] => {
    const first = Math.floor(low / step) - 1;
    return Array.from({ length: Math.ceil(high / step) + 2 - first }, (_, index) => (first + index) * step);
  };
  const [xs, zs] = [outwards(min.x, max.x), outwards(min.z, max.z)];
  const at = (x: number, z: number): THREE.Vector3 => new THREE.Vector3(x, min.y, z);
  return [
    ...xs.map((x): Segment => ({ ends: [at(x, zs[0]), at(x, zs.at(-1)!)], color })),
    ...zs.map((z): Segment => ({ ends: [at(xs[0], z), at(xs.at(-1)!, z)], color })),
  ];
}

export function arrowHead([from, to]: THREE.Vector3[], length: number): THREE.Vector3[] {
  const back = from.clone().sub(to).clampLength(0, length);
  // A ray that points straight up has no side on the ground.
  const axis = back.x === 0 && back.z === 0 ? new THREE.Vector3(0, 0, 1) : UP;
  const [left, right] = [-0.5, 0.5].map((angle) => back.clone().applyAxisAngle(axis, angle).add(to));
  return [left, to, right];
}

export function ringAround(centre: THREE.Vector3, radius: number, color: THREE.Color): Segment[] {
  const onRing = (_: unknown, index: number): THREE.Vector3 =>
    new THREE.Vector3(radius, 0, 0).applyAxisAngle(UP, (index * Math.PI) / 16).add(centre);
  return segmentsThrough(Array.from({ length: 33 }, onRing), () => color);
}
