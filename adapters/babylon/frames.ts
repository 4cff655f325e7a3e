import type { Rewind } from 'tickback';
import { keepTextures } from './keep-alive.js';
import { doNothing, during, override } from './override.js';
import { gateParticles, patchParticleClasses } from './particles.js';
import { refreshScene } from './refresh.js';
import {
  applyMatrixStatus,
  findLateMovers,
  forgetDerived,
  holdInPlace,
  prepareToDraw,
  readMatrixStatus,
  settle,
} from './settle.js';
import type { Node, ParticleSystem, Scene } from './types.js';

/** Far above the ids that Babylon.js gives out itself, from a counter that other scenes share. */
export const FIRST_UNIQUE_ID = 1e9;

/** What a frame takes from outside. */
interface FrameInput {
  readonly renderArgs: unknown[];
  readonly time: number;
  readonly deltaTime: number;
  readonly fps: number;
  /** An event handler may have changed it since the last frame. */
  readonly matrixStatus: string;
}

const isInPage = (): boolean => typeof window !== 'undefined';
/** The clock that Babylon.js reads. */
const realClock = (): { now(): number } => (isInPage() ? performance : Date);

/** Makes each `scene.render()` a frame. In a pause it only draws. */
export class Frames {
  /** What is recorded beside the scene. */
  readonly state = {
    /** The clock of animations, in milliseconds. It stops in a pause. */
    time: realClock().now(),
    nextUniqueId: FIRST_UNIQUE_ID,
    matrixStatus: '',
    /** What each shadow map, mirror or other render target draws. Disposing of a mesh takes it off these lists. */
    renderLists: [] as unknown[],
  };
  private readonly original: Pick<Scene, 'render' | '_animate' | '_evaluateActiveMeshes' | '_renderForCamera'>;
  private lastRealTime = this.state.time;
  private isInFrame = false;
  private needsRefresh = false;
  private lateMovers: Node[] = [];
  private askedSystem: ParticleSystem | undefined;
  // These depend on how long loading and compiling take, so a replay must be told how they stood.
  private readonly isLoading: () => boolean;
  private readonly areParticlesReady: () => boolean;
  private readonly matrixStatus: () => string;

  constructor(
    private readonly rewind: Rewind,
    name: string,
    private readonly scene: Scene,
  ) {
    const { render, _animate, _evaluateActiveMeshes, _renderForCamera } = scene;
    this.original = { render, _animate, _evaluateActiveMeshes, _renderForCamera };
    this.isLoading = rewind.input(`${name}IsLoading`, () => scene.getWaitingItemsCount() > 0);
    this.areParticlesReady = rewind.input(`${name}ParticlesReady`, () => this.askedSystem!.isReady());
    this.matrixStatus = rewind.input(`${name}MatrixStatus`, () => readMatrixStatus(scene));
  }

  /** Returns a function that undoes it. */
  takeOver(): () => void {
    const { rewind, scene } = this;
    const tick = rewind.loop((input: FrameInput) => this.update(input));
    this.endFrame();
    const overrides = [
      gateParticles(scene, (system) => this.mayStep(system)),
      override(scene, {
        render: (...args) => this.render(args, tick),
        getUniqueId: () => this.state.nextUniqueId++,
        _animate: (...args) => this.animate(args),
        _evaluateActiveMeshes: () => this.evaluateActiveMeshes(),
        _renderForCamera: (...args) => this.renderForCamera(args),
      }),
    ];
    return (): void => overrides.forEach((undo) => undo());
  }

  afterRestore(): void {
    const { scene } = this;
    forgetDerived(scene);
    applyMatrixStatus(scene, this.state.matrixStatus);
    if (scene.activeCamera) scene.updateTransformMatrix();
    this.lateMovers = findLateMovers(scene);
  }

  private render(renderArgs: unknown[], tick: (input: FrameInput) => void): void {
    const { rewind, scene } = this;
    if (this.isInFrame) return this.original.render.apply(scene, renderArgs);
    if (this.needsRefresh) refreshScene(scene);
    this.needsRefresh = false;

    const engine = scene.getEngine();
    const realTime = realClock().now();
    const time = this.state.time + (realTime - this.lastRealTime);
    const wasPaused = rewind.paused;
    this.lastRealTime = realTime;
    if (!wasPaused) this.takeStock();
    const matrixStatus = readMatrixStatus(scene);
    try {
      tick({ renderArgs, time, deltaTime: engine.getDeltaTime(), fps: engine.getFps(), matrixStatus });
    } catch (error) {
      if (!isInPage()) throw error;
      // A throw would end the engine's render loop, and no seek could be seen.
      reportError(error);
      if (!rewind.paused) rewind.pause();
    }
    if (wasPaused) this.drawPaused();
  }

  private update(input: FrameInput): void {
    const { rewind, scene } = this;
    if (rewind.replaying) {
      // A replay makes the writes of event handlers without telling the engine.
      forgetDerived(scene);
      applyMatrixStatus(scene, input.matrixStatus);
      this.needsRefresh = true;
    }
    this.state.time = input.time;
    this.isInFrame = true;
    const overrides = [
      override(scene.getEngine(), { _deltaTime: input.deltaTime, _fps: input.fps }),
      override(Math, { random: rewind.random }),
      (): void => void (this.isInFrame = false),
    ];
    during(overrides, () => {
      this.original.render.apply(scene, input.renderArgs);
      this.endFrame();
    });
  }

  private endFrame(): void {
    settle(this.scene);
    this.takeStock();
    this.state.matrixStatus = this.matrixStatus();
    this.lateMovers = findLateMovers(this.scene);
  }

  private takeStock(): void {
    keepTextures(this.scene);
    const lists = this.scene.textures.flatMap(({ renderList }) => (renderList ? [renderList] : []));
    this.state.renderLists.splice(0, Infinity, ...lists);
  }

  private drawPaused(): void {
    const { scene } = this;
    const { onBeforeAnimationsObservable, onBeforeRenderObservable, onAfterRenderObservable, actionManager } = scene;
    const observables = [onBeforeAnimationsObservable, onBeforeRenderObservable, onAfterRenderObservable];
    const status = readMatrixStatus(scene);
    const overrides = [
      ...this.lateMovers.map(holdInPlace),
      ...observables.map((observable) => override(observable, { notifyObservers: doNothing })),
      ...(actionManager ? [override(actionManager, { processTrigger: doNothing })] : []),
      override(scene, { _checkIntersections: doNothing }),
    ];
    const [updateCameras, ignoreAnimations] = [false, true];
    during(overrides, () => this.original.render.call(scene, updateCameras, ignoreAnimations));
    applyMatrixStatus(scene, status);
  }

  private animate(args: unknown[]): void {
    const { scene } = this;
    const { time } = this.state;
    // Animations wait for the scene's first assets.
    if (!scene._animationTimeLast && this.isLoading()) return;
    scene._animationTimeLast ||= time;
    during([override(realClock(), { now: () => time })], () => this.original._animate.apply(scene, args));
  }

  private evaluateActiveMeshes(): void {
    patchParticleClasses(this.scene);
    this.original._evaluateActiveMeshes.call(this.scene);
    prepareToDraw(this.scene);
  }

  private mayStep(system: ParticleSystem): boolean {
    this.askedSystem = system;
    return this.isInFrame && this.areParticlesReady();
  }

  /** A replay goes through a camera's meshes and particles as ever, and leaves out the drawing. */
  private renderForCamera(args: unknown[]): void {
    const { scene } = this;
    const render = (): void => this.original._renderForCamera.apply(scene, args);
    if (!this.rewind.replaying) return render();
    const overrides = [
      override(scene, { renderTargetsEnabled: false, postProcessesEnabled: false }),
      override(scene._renderingManager, { render: doNothing }),
    ];
    during(overrides, render);
  }
}
