import { areAlike, Scene } from '../capture/contents.js';
import { COPIES } from '../capture/copy.js';
import { Patch } from '../capture/patch.js';
import { revive } from '../capture/restore.js';
import { MovingView } from '../recording/frame-view.js';
import { FIRST_NODE, Handle, type Node, Op } from '../recording/nodes.js';
import type { Branch } from '../timeline/branch.js';
import type { Driver } from './driver.js';
import type { Sources } from './globals.js';

/** A file can claim any number. */
const MAX_ARGUMENTS = 2 ** 16;

/** Goes through recorded frames a part at a time, and feeds the live game what each was given. */
export class Playback {
  readonly view: MovingView;
  readonly scene: Scene;
  /** By handle: the live value that plays a recorded node, and that node's id. */
  private actors: unknown[] = [];
  private roles: number[] = [];
  private hasHooks = false;
  private answers = new Map<string, unknown[]>();

  constructor(readonly branch: Branch) {
    this.view = new MovingView(branch);
    this.scene = new Scene(this.view.cursor.dictionary, (handle) => this.actorOf(handle));
  }

  /** Every node of the frame is played by its original object. The live objects must show it before the next is run. */
  startAt(frame: number): void {
    const { dictionary } = this.view.at(frame).cursor;
    this.actors = this.branch.cast.valuesAt(dictionary, frame);
    this.roles = this.actors.map((_, handle) => dictionary.id(handle));
  }

  /** The frame of `startAt`, in the form that restores quickest. It is right until the next frame is entered. */
  get opening(): Scene {
    return Scene.of(this.scene.dictionary, this.actors);
  }

  /** False for a node that the recorded update spawned, until `assign` has said what the re-run spawned in its place. */
  hasActor(handle: number): boolean {
    return this.roles[handle] === this.scene.dictionary.id(handle);
  }

  assign(handle: number, actor: unknown): void {
    while (this.roles.length <= handle) {
      this.roles.push(-1);
      this.actors.push(undefined);
    }
    this.actors[handle] = actor;
    this.roles[handle] = this.scene.dictionary.id(handle);
  }

  /** The handle of the node that a live object plays, or -1. */
  roleOf(actor: unknown): number {
    return this.actors.indexOf(actor);
  }

  /** The original object or function of a node. */
  originalOf(handle: number): unknown {
    return this.branch.cast.valueAt(this.scene.dictionary, handle, this.view.frame);
  }

  /** Makes the next frame's outside writes. Returns false, having made none, for a frame that has no update to run. */
  enterFrame(): boolean {
    const { view } = this;
    const patch = new Patch(this.scene);
    view.frame++;
    let op = view.cursor.advance(patch);
    const hasUpdate = op === Op.UpdateStart;
    if (hasUpdate) patch.apply();
    else while (op !== Op.End) op = view.cursor.advance();
    return hasUpdate;
  }

  /** Moves the view to what the recorded update left. */
  decodeUpdate(): void {
    this.hasHooks = this.view.cursor.advance() === Op.UpdateEnd;
  }

  /** Runs the real update on the logged inputs. Call it after `decodeUpdate`. */
  runUpdate(
    driver: Driver,
    sources: Sources | undefined,
    beforeRun?: (args: unknown[]) => void,
  ): ReturnType<Driver['run']> {
    const { clock, inputs } = driver.parts;
    const { view } = this;
    const logged = this.note('args');
    const args = Array.isArray(logged) ? (Array.prototype.slice.call(logged, 0, MAX_ARGUMENTS) as unknown[]) : [];
    beforeRun?.(args);
    clock.rewindTo(view);
    clock.draws = Number(view.note('drawsBefore'));
    inputs.loggedWays = this.note('spawned');
    inputs.logged = this.answers = (this.note('inputs') as Map<string, unknown[]> | undefined) ?? new Map();
    const outcome = driver.run(driver.self, args, Number(view.note('time')), sources);
    inputs.logged = inputs.loggedWays = undefined;
    return outcome;
  }

  /** An input whose answer was a copy, which the last update wrote to. */
  writtenInput(): string | undefined {
    const logged = this.note('inputs') as Map<string, unknown[]> | undefined;
    return [...this.answers].find(([name, given]) => !areAlike(given, logged?.get(name), COPIES))?.[0];
  }

  /** Makes the writes of the frame's `afterUpdate` hooks. Returns whether it had hooks. */
  finishFrame(): boolean {
    if (!this.hasHooks) return false;
    const patch = new Patch(this.scene);
    this.view.cursor.advance(patch);
    patch.apply();
    return true;
  }

  private actorOf(handle: number): unknown {
    if (handle >= FIRST_NODE && !this.hasActor(handle)) this.assign(handle, this.originalOf(handle));
    return this.actors[handle];
  }

  private note(name: string): unknown {
    const { reader } = this.view;
    const index = reader.shape(reader.value(Handle.Notes) as Node).keys.indexOf(name);
    return index < 0 ? undefined : revive(this.scene, reader.dictionary.position(Handle.Notes) + index, reader);
  }
}
