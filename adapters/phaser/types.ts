// The parts of Phaser that the adapter uses. Its own types leave out the private ones.

type Class<T = object> = { new (...args: never[]): T; prototype: T };

interface Emitter {
  on(event: string, listener: () => void): unknown;
  off(event: string, listener: unknown, context: unknown): unknown;
  emit(event: string): unknown;
}

export interface GameObject {
  /** The children of a Container or a Layer. */
  list?: GameObject[];
}

export interface Camera {
  visible: boolean;
  alpha: number;
  renderList: GameObject[];
  _follow: object | null;
  preRender(): void;
}

export interface Scene {
  sys: {
    game: Game;
    settings: { status: number; visible: boolean };
    displayList: { list: GameObject[]; depthSort(): void };
    cameras: { cameras: Camera[] };
    input?: { pollRate: number; keyboard?: { keys: ({ isDown: boolean; keyCode: number } | undefined)[] } | null };
  };
}

export interface KeyboardManager {
  enabled: boolean;
  preventDefault: boolean;
  captures: number[];
  queue: object[];
  target: EventTarget;
  onKeyDown: (event: KeyboardEvent) => void;
  onKeyUp: (event: KeyboardEvent) => void;
  stopListeners(): void;
}

export interface Point {
  x: number;
  y: number;
}

export interface Pointer extends Point {
  isDown: boolean;
  button: number;
  identifier: number;
}

export interface Game {
  canvas: HTMLCanvasElement;
  events: Emitter;
  loop: { time: number; now: number; delta: number; frame: number };
  scene: {
    scenes: Scene[];
    isProcessing: boolean;
    processQueue(): void;
    update(time: number, delta: number): void;
    render(renderer: unknown): void;
  };
  input: {
    events: Emitter;
    keyboard: KeyboardManager | null;
    pointers: Pointer[];
    mousePointer: Pointer | null;
    preRender(): void;
  };
  scale: { transformXY(pageX: number, pageY: number, output: Point): Point };
  textures: {
    checkKey(key: string): boolean;
    removeKey(key: string): unknown;
    addCanvas(key: string, canvas: HTMLCanvasElement, skipCache: boolean): CanvasTexture;
  };
  sound: { play(): boolean };
  registry: object;
  anims: object;
  device: object;
}

export interface CanvasTexture {
  context: CanvasRenderingContext2D;
  get(): { source: { resolution: number } };
}

export interface Text {
  texture?: { manager?: { game: Game } | null };
  width: number;
  height: number;
  _displayOriginX: number;
  _displayOriginY: number;
  style: { resolution: number; rtl: boolean };
  preDestroy(): void;
  updateText(): void;
}

export interface PhaserNamespace {
  Game: Class;
  Scene: Class;
  Math: { RND: object };
  Scenes: { LOADING: number; SLEEPING: number };
  GameObjects: { GameObject: Class; Text: Class<Text>; TileSprite: Class };
  Cameras: { Scene2D: { BaseCamera: Class } };
  Display: { Canvas: { CanvasPool: { pool: { parent: unknown }[]; create(parent: object): HTMLCanvasElement } } };
  Input: { Keyboard: { KeyboardPlugin: Class } };
  Sound: { BaseSound: Class<{ play(): boolean }> };
}
