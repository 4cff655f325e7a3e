// The parts of react-three-fiber and of React that the adapter uses.

export interface Size {
  width: number;
  height: number;
}

export interface Camera {
  manual?: boolean;
  isOrthographicCamera?: boolean;
  updateProjectionMatrix(): void;
}

export interface Clock {
  elapsedTime: number;
  running: boolean;
  autoStart: boolean;
}

export interface CanvasState {
  scene: object;
  camera: Camera;
  clock: Clock;
  pointer: { x: number; y: number };
  size: Size;
  viewport: Size;
  frameloop: string;
  internal: { subscribers: Subscription[] };
  invalidate(): void;
}

export interface Store {
  getState(): CanvasState;
  setState(state: Partial<CanvasState>): void;
}

export type FrameCallback = (state: CanvasState, delta: number, xrFrame?: unknown) => void;

/** One call of `useFrame`. */
export interface Subscription {
  ref: { current: FrameCallback };
  priority: number;
  store: Store;
}

/** React's record of one mounted component or element. */
export interface Fiber {
  type: unknown;
  child: Fiber | null;
  sibling: Fiber | null;
  stateNode: unknown;
  memoizedProps: Record<string, unknown>;
  dependencies: { firstContext: ContextUse | null } | null;
  /** For a function component, its first hook. */
  memoizedState: unknown;
}

export interface ContextUse {
  memoizedValue: unknown;
  next: ContextUse | null;
}

export interface Hook {
  memoizedState: unknown;
  /** Has `dispatch` for `useState` and `useReducer`. */
  queue: { dispatch?: unknown } | null;
  next: Hook | null;
}
