// Rapier comes in many packages (2D and 3D; plain, compat, SIMD and deterministic), so its types are not imported.

export interface Vector {
  x: number;
  y: number;
  z?: number;
  w?: number;
}

export interface RapierBody {
  readonly handle: number;
  readonly userData?: unknown;
  translation(): Vector;
  rotation(): Vector | number;
  linvel(): Vector;
  angvel(): Vector | number;
  isSleeping(): boolean;
}

/** A `World` from any of Rapier's packages. */
export interface RapierWorld {
  takeSnapshot(): Uint8Array;
  forEachRigidBody(visit: (body: RapierBody) => void): void;
}
