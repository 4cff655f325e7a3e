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
  /** Undefined once it is destroyed. */
  scene: Scene | undefined;
  displayList: { list: GameObject[] } | null;
  parentContainer?: GameObject | null;
  preDestroy(): void;
}

export interface TileSprite extends GameObject {
  width: number;
  height: number;
  dirty: boolean;
  canvas: HTMLCanvasElement;
  fillCanvas: HTMLCanvasElement | null;
  /** In Phaser 3 only. */
  potWidth?: number;
  _displayOriginX: number;
  _displayOriginY: number;
  updateTileTexture(): void;
  updateCanvas(): void;
}

export interface PostPipeline {
  game: Game;
  /** The game object or the camera that has this effect. */
  gameObject?: { postPipelines: PostPipeline[] } | null;
  destroy(): PostPipeline;
}

export interface DynamicTexture {
  manager: { game: Game } | null;
}

export interface Camera {
  visible: boolean;
  alpha: number;
  renderList: GameObject[];
  _follow: object | null;
  preRender(): void;
}

export interface TextureCamera {
  sceneManager?: object;
  _customViewport: boolean;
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
  renderer: { gl?: object; deleteTexture(texture: object | null): void } | null;
  scale: {
    transformX(pageX: number): number;
    transformY(pageY: number): number;
    /** From Phaser 4. */
    transformXY?(pageX: number, pageY: number, output: Point): Point;
  };
  textures: {
    list: Record<string, { frames: Record<string, object> }>;
    checkKey(key: unknown, ...rest: unknown[]): unknown;
    addDynamicTexture(key: unknown, ...rest: unknown[]): unknown;
    removeKey(key: string): unknown;
    on(event: string, listener: (key: string) => unknown): unknown;
    addCanvas(key: string, canvas: HTMLCanvasElement, skipCache: boolean): CanvasTexture;
  };
  sound: { play(): boolean };
  registry: object;
  anims: object;
  device: object;
}

export interface CanvasTexture {
  context: CanvasRenderingContext2D;
  get(): { source: { resolution: number; glTexture: object | null } };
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
  VERSION: string;
  Game: Class;
  Scene: Class;
  Data: { DataManager: new (parent: object) => { set(key: string, value: unknown): { values: object } } };
  Events: { EventEmitter: new () => object };
  Math: { RND: object };
  Scenes: { LOADING: number; SLEEPING: number };
  GameObjects: {
    Graphics?: { TargetCamera: TextureCamera };
    GameObject: Class<GameObject>;
    Text: Class<Text>;
    TileSprite: Class<TileSprite>;
  };
  Cameras: { Scene2D: { BaseCamera: Class } };
  Display: { Canvas: { CanvasPool: { pool: { parent: unknown }[]; create(parent: object): HTMLCanvasElement } } };
  Input: { Pointer: Class; Keyboard: { KeyboardPlugin: Class } };
  Physics?: { Matter?: { Matter: { Common: { now?(): number }; Body: object } } };
  Renderer: { WebGL?: { Pipelines?: { PostFXPipeline?: Class<PostPipeline> } } };
  Textures: { DynamicTexture: Class<DynamicTexture> };
  Sound: { BaseSound: Class<{ play(): boolean }> };
}
