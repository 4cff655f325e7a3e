// Runs a fresh page on a log, turn by turn.
import { realNow } from '../../base/host.js';
import type { RerunResult } from '../launch.js';
import { Line, type LoggedError, TICKS_PER_MS } from '../log/format.js';
import type { PageLog, Turn } from '../log/types.js';
import type { Installation } from '../record/install.js';
import { type Recorder, ticks } from '../record/recorder.js';
import { targetAt } from '../record/targets.js';
import type { Player, Request } from '../record/types.js';
import { streams } from '../record/values.js';
import { firstDue } from '../turns/callbacks.js';
import { Answers } from './answers.js';
import { Differences } from './differences.js';
import { hookCurrentEvent } from './dispatch.js';
import { EventTurns } from './event-turns.js';
import { Loads } from './loads.js';
import { LoggedReads } from './logged-reads.js';
import { Network } from './network.js';
import { OpenRequests, requestIdOf } from './open-requests.js';
import { isStandIn } from './stand-ins.js';
import { runGame, type Steps, until } from './steps.js';
import { Unpacker } from './unpack.js';
import { Verdict } from './verdict.js';

/** Two times that are this close are the same in a log. */
const SAME_MS = 0.6 / TICKS_PER_MS;
/** Where the game requests no animation frames, the browser still had one this often. */
const FRAME_MS = 16;
/** How long to wait for code that no hook calls, such as a script with `async`. Each script is waited for in vain once. */
const UNSEEN_SECONDS = 1;

/** Create it before the recorder's hooks are in place, and set `installation` once they are. */
export class LogPlayer implements Player {
  installation!: Installation;
  readonly verdict: Verdict;
  readonly differences: Differences;
  /** The place in the log of the turn that has begun last. */
  private index = 0;
  private isCompared = false;
  private frameEndedAt = -Infinity;
  /** By their numbers: the turns that this run has had no code for, and those of them whose code was not the game's. */
  private readonly passedOver = new Set<number>();
  private readonly foreign = new Set<number>();
  private readonly neverCame = new Set<string>();
  private readonly unpacker: Unpacker;
  private readonly reads: LoggedReads;
  private readonly requests: OpenRequests;
  private readonly answers: Answers;
  private readonly loads: Loads;
  private readonly network: Network;
  private readonly events: EventTurns;

  /** `shownFrame` is the frame as the user sees it numbered, where that is not the log's number. */
  constructor(
    private readonly recorder: Recorder,
    readonly log: PageLog,
    compares: boolean,
    shownFrame: () => number | undefined,
  ) {
    this.verdict = new Verdict(
      log,
      compares,
      () => shownFrame() ?? this.turn.frame,
      () => this.turn.frame,
    );
    this.differences = new Differences(log, this.verdict);
    this.unpacker = new Unpacker(log);
    this.reads = new LoggedReads(this.unpacker, () => ticks(recorder.time));
    this.requests = new OpenRequests(log);
    this.answers = new Answers(this.unpacker, this.verdict);
    this.loads = new Loads(recorder, log);
    this.events = new EventTurns(() => this.installation, log, this.loads, this.unpacker, this.verdict);
    this.network = new Network(recorder, log, (event) => recorder.player?.noticeEvent(event));
    hookCurrentEvent();
    this.reads.startTurn(this.turn.reads);
    for (const id of log.bytes.keys()) streams.last = Math.max(streams.last, id);
    recorder.player = this;
  }

  get turn(): Turn {
    return this.log.turns[this.index];
  }

  get isAtEnd(): boolean {
    return this.index === this.log.turns.length - 1;
  }

  /** Waits for the page's own scripts. */
  *start(): Steps {
    const { recorder, log } = this;
    // The turns that are logged anew refer to these.
    for (const [id, pieces] of log.bytes) for (const piece of pieces) recorder.log.write([Line.Bytes, id, piece]);
    yield* until(() => recorder.hasStarted, Infinity);
    this.loads.addPageImages();
    this.installation.noteLoads();
    this.differences.checkGame();
  }

  /** Runs the next turn, or passes over one that the page has nothing for. */
  *step(): Steps {
    yield* this.loads.waitForImages();
    // A script that has run meanwhile may have taken the last turn.
    const turn = this.log.turns[this.index + 1];
    if (!turn) return;
    if (turn.kind === Line.Unseen) yield* this.runUnseen(turn);
    else if (turn.kind === Line.Frame) yield* this.runFrame(turn);
    else if (turn.kind === Line.Timer) yield* this.runTimer(turn);
    else yield* this.runForRequest(turn);
    this.endTurn();
    const hasNoFrames = this.recorder.callbacks.animationFrames.size === 0;
    if (turn.kind === Line.Frame || (hasNoFrames && turn.time - this.frameEndedAt >= FRAME_MS)) this.endFrame();
  }

  /** Lets the browser report a rejection, and stores what has run since the last frame. */
  *finish(): Steps<RerunResult> {
    let polls = 0;
    yield* until(() => ++polls > 24, 1);
    this.endFrame();
    this.installation.noteLoads();
    this.differences.checkBuild();
    return this.verdict.result(this.isAtEnd);
  }

  /** Hands the page back to the browser. Returns what the game will miss. */
  *goLive(): Steps<string[]> {
    const { recorder, network } = this;
    const lost = new Set<string>(this.unpacker.hasHandles() ? ['its open databases'] : []);
    yield* this.loads.releaseAll();
    recorder.player = undefined;
    if (!recorder.debugger) recorder.clockOffset = recorder.time - realNow();
    recorder.scheduler.reset();
    for (const request of this.requests.unanswered(false)) {
      const failure = {
        value: new TypeError('This request was not sent, since the page was running on a log.'),
        isError: true,
      };
      if (request.id[1].startsWith('answer ')) recorder.requests.complete(request, failure);
      else if (request.real) recorder.requests.complete(request, ...request.real);
      else request.start?.();
    }
    for (const [target, event] of this.events.real.takeSurplus()) yield* this.events.giveReal(target, event);
    for (const target of network.unconnected) {
      if (isStandIn(target)) lost.add(target instanceof Worker ? 'its workers' : 'its sockets');
      if (target instanceof WebSocket) yield* this.events.giveReal(target, new CloseEvent('close', { code: 1006 }));
      else if (target instanceof XMLHttpRequest) yield* this.events.giveReal(target, new ProgressEvent('error'));
    }
    return [...lost];
  }

  read(source: string, nth: number): { value: unknown } | undefined {
    return this.reads.read(source, nth);
  }

  noticeRequest(request: Request): void {
    if (!request.isForeign) this.requests.add(request, this.turn.number);
  }

  noticeUnseen(script: string | undefined): void {
    const next = this.log.turns[this.index + 1];
    if (script && next?.kind === Line.Unseen && next.script && !this.recorder.isPaused()) this.beginUnseen(next);
  }

  noticeEvent(event: Event): void {
    this.events.real.notice(event);
  }

  noticeAsset(name: string, measure: string, value: number): void {
    this.differences.noticeAsset(name, measure, value);
  }

  noticeBuild(build: string): void {
    this.differences.noticeBuild(build);
  }

  noticeError(error: LoggedError): void {
    this.verdict.threw(error);
  }

  import(load: () => Promise<unknown>): Promise<unknown> {
    return this.loads.import(load);
  }

  /** `begin` must start the recorder's turn. Without it, the turn is passed over. */
  private beginTurn<T>(turn: Turn, begin?: () => T): T | undefined {
    this.endTurn();
    this.index++;
    this.reads.startTurn(turn.reads);
    this.isCompared = !begin;
    if (!begin) {
      this.passedOver.add(turn.number);
      if (turn.kind === Line.Unseen ? !turn.script : this.foreign.has(requestIdOf(turn)?.[0] ?? -1))
        this.foreign.add(turn.number);
      return void this.verdict.compare(this.index, 0);
    }
    // So one draw more or less in changed code does not shift all the later ones.
    this.recorder.generator.draws = turn.draws;
    return begin();
  }

  private endTurn(): void {
    if (!this.isCompared) this.verdict.compare(this.index, this.recorder.check.value());
    this.isCompared = true;
  }

  private endFrame(): void {
    this.frameEndedAt = this.turn.time;
    this.recorder.endFrame();
  }

  private beginUnseen(turn: Turn<typeof Line.Unseen>): void {
    this.beginTurn(turn, () => this.recorder.begin(Line.Unseen, [turn.script!], turn.time));
  }

  /** The turn begins when its code calls a hook, as it did in the recording. */
  private *runUnseen(turn: Turn<typeof Line.Unseen>): Steps {
    const { script } = turn;
    const hasCome = (): boolean => this.turn.number >= turn.number;
    while (script && !hasCome() && (yield* this.loads.releaseFor(script)));
    if (script && !this.neverCame.has(script) && !(yield* until(hasCome, UNSEEN_SECONDS))) this.neverCame.add(script);
    if (!hasCome()) this.beginTurn(turn);
  }

  private *runFrame(turn: Turn<typeof Line.Frame>): Steps {
    const { recorder } = this;
    const frames = (): number[] => [...recorder.callbacks.animationFrames.keys()];
    if (!this.verdict.isFaithful) yield* this.giveSurplus();
    yield* this.runTimersBefore(turn.lateTimer ?? turn.time + 2 * SAME_MS, turn.time);
    if (frames().length === 0) yield* this.loads.releaseAll();
    const ids = frames();
    if (ids.length === 0) return this.passOver(turn, 'an animation callback');
    this.beginTurn(turn, () => recorder.beginFrame(turn.time, turn.timestamp));
    const isWaiting = (id: number): boolean => recorder.callbacks.animationFrames.has(id);
    for (let id; (id = ids.shift()) !== undefined;) {
      const pending = recorder.callbacks.animationFrames.get(id);
      if (pending) yield runGame(recorder, () => recorder.runAnimationCallback(id, pending, !ids.some(isWaiting)));
    }
  }

  private *runTimer(turn: Turn<typeof Line.Timer>): Steps {
    const { recorder } = this;
    yield* this.runTimersBefore(turn.due, turn.time);
    const due = firstDue(recorder.callbacks, turn.due + SAME_MS);
    if (!due) return this.passOver(turn, 'a timer');
    yield this.beginTurn(turn, () => runGame(recorder, () => recorder.runTimer(...due, turn.time)));
  }

  /** Timers run in the order of their times, so there are none unless changed code has set timers that the log lacks. */
  private *runTimersBefore(end: number, time: number): Steps {
    const { recorder } = this;
    for (let due; !recorder.isPaused() && (due = firstDue(recorder.callbacks, Math.min(end - SAME_MS, time)));) {
      this.endTurn();
      yield runGame(recorder, () => recorder.runTimer(...due!, time));
    }
  }

  private *runForRequest(turn: Turn<typeof Line.Event | typeof Line.Answer>): Steps {
    const { requests, recorder, verdict } = this;
    const id = requestIdOf(turn);
    if (id && this.foreign.has(id[0])) return this.beginTurn(turn);
    const request = id && (requests.find(id) ?? ((yield* this.loads.releaseAll()) ? requests.find(id) : undefined));
    if (id && !request) {
      // An event may have come to a listener that this run has no use for, but a promise was waited for.
      if (turn.kind === Line.Answer && !this.passedOver.has(id[0]))
        verdict.differ(this.index + 1, `The recording had an answer to ${id[1]}, which this run has not asked for.`);
      return this.passOver(turn, `a listener on ${id[1]}`);
    }
    if (turn.kind === Line.Event) {
      const target =
        (request?.subject as EventTarget | undefined) ?? targetAt(turn.target) ?? document.body ?? document;
      yield* this.events.waitFor(turn, target);
      if (/^(load|error|close)$/.test(turn.type)) this.network.unconnected.delete(target);
      return yield* this.beginTurn(turn, () => this.events.give(turn, target))!;
    }
    const outcome = request!.settle && (yield* this.answers.outcomeOf(turn, request!));
    requests.answered(request!);
    if (!outcome) return this.beginTurn(turn);
    yield this.beginTurn(turn, () =>
      runGame(recorder, () => recorder.requests.answer(request!, outcome, turn.stored, turn.time)),
    );
  }

  private passOver(turn: Turn, what: string): void {
    if (turn.check) this.verdict.lacked(what);
    this.beginTurn(turn);
  }

  /** Changed code may wait for things that the log does not have. */
  private *giveSurplus(): Steps {
    const { recorder, requests, events } = this;
    yield* this.loads.releaseAll();
    for (const request of requests.unanswered(true)) {
      const { real, start } = request;
      request.start = undefined;
      if (!request.id[1].startsWith('answer ')) start?.();
      if (!real) continue;
      requests.answered(request);
      yield runGame(recorder, () => recorder.requests.answer(request, ...real, recorder.time));
    }
    for (const [target, event] of events.real.takeSurplus()) yield* events.giveReal(target, event);
  }
}
