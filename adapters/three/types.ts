// The parts of three.js that the adapter uses.
import type { Fields } from '../shared/caches.js';

export interface Matrix {
  clone(): Matrix;
  copy(source: Matrix): Matrix;
  equals(other: Matrix): boolean;
}

export interface Object3D extends Fields {
  name: string;
  type: string;
  parent: Object3D | null;
  matrix: Matrix;
  position: { lengthSq(): number };
  quaternion: { w: number };
  updateMatrix(): void;
  updateMatrixWorld(): void;
  traverse(visit: (object: Object3D) => void): void;
}

export interface Buffer extends Fields {
  /** From r159. Before that, a buffer has one `updateRange`. */
  clearUpdateRanges?(): void;
  updateRange: { offset: number; count: number };
}

export interface Texture extends Fields {
  version: number;
  source: { version: number };
}

export interface RenderTarget {
  width: number;
  height: number;
  isWebGLCubeRenderTarget?: boolean;
  dispose(): void;
}

export interface Shadow extends Fields {
  camera: Object3D;
  map: RenderTarget | null;
  mapSize: { x: number; y: number };
  getFrameExtents(): { x: number; y: number };
}
