import { A_FUNCTION, A_STRING, checkArgument, isObject } from '../base/check.js';
import { describe, TickbackError } from '../base/errors.js';
import { appendSegment, isIdentifier } from '../base/path.js';
import type { Capture } from '../capture/capture.js';
import { copyInto, type CopyRules } from '../capture/copy.js';
import { rawOf } from '../capture/observe/proxy.js';
import { isSmall } from '../capture/restore/restore.js';
import type { Notes } from '../timeline/notes.js';
import type { Clock } from './clock.js';
import { followWay, type Way, wayTo } from './spawned.js';

const MAX_ANSWERS = 1_000_000;

/** What the inputs answered in a recorded frame. */
export interface AnswerLog {
  readonly byInput: ReadonlyMap<string, readonly unknown[]>;
  /** The frame's note `spawned`. */
  readonly spawned: unknown;
  /** For made-up inputs, where nobody knows how often the update will ask. */
  readonly repeatsLast?: boolean;
  /** The first answer that the re-run asked for in vain, kept in case the game swallows the error. */
  missing?: TickbackError;
}

/** By the input's name, what it answered to code that ran before its update. */
export type EarlyAnswers = Record<string, unknown[]>;

/** The frame that is being made. */
export interface InputContext {
  /** Where answers are logged. Undefined while they are not. */
  notes(): Notes | undefined;
  /** Defined in a re-run, where the inputs' sources are not read. */
  answers(): AnswerLog | undefined;
  capture(): Capture;
  isNamed(object: object): boolean;
}

/** Logs what an update is given, and in a replay gives it again. */
export class Inputs {
  private readonly asked = new Map<string, number>();
  private readonly spawned: unknown[][] = [];
  private readonly argumentRules: CopyRules[] = [];
  /** `logged` tells this code from a replay that it starts. */
  private early: { answers: EarlyAnswers; logged: AnswerLog | undefined } | undefined;

  constructor(
    private readonly clock: Clock,
    private readonly context: InputContext,
  ) {}

  wrap<T>(name: string, read: () => T): () => T {
    checkArgument("An input's name", name, A_STRING);
    checkArgument(`The source of the input ${describe(name)}`, read, A_FUNCTION);
    const rules = this.rulesFor(`The input ${describe(name)}`);
    // Searching the state for an answer is slow, so it is done only if this input's last object was in the state too.
    let givesState: boolean | undefined;
    return (): T => {
      const { context, clock } = this;
      const logged = context.answers();
      const notes = context.notes();
      if (this.early && this.early.logged === logged && !clock.isReadingInput) return this.askEarly(name, read, rules);
      if (clock.isReadingInput || (!notes && !logged)) return read();
      const index = this.asked.get(name) ?? 0;
      const given = logged ? this.answer(logged, name, index) : this.readSource(read);
      const standIn = logged && this.standInFor(logged, given, name, index);
      const answer = (standIn ?? given) as T;
      if (notes && index < MAX_ANSWERS) {
        if (typeof answer === 'object' && answer !== null) {
          const capture = context.capture();
          if (capture.reaches(rawOf(answer))) givesState = true;
          else if (logged ? standIn : (givesState ?? isSmall(capture.dictionary))) {
            const way = wayTo(answer, capture);
            givesState = way !== undefined;
            if (way) this.spawned.push([name, index, ...way]);
          }
        }
        const answers = (notes.inputs ??= new Map()).get(name) ?? [];
        answers[index] = copyInto(answers[index], answer, rules);
        notes.inputs.set(name, answers);
      }
      this.asked.set(name, index + 1);
      return answer;
    };
  }

  /** Whether code is running ahead of its update. */
  get isEarly(): boolean {
    return this.early !== undefined;
  }

  /** While `action` runs, inputs log their answers in `answers` or, in a replay, take them from there. */
  withEarlyAnswers<T>(answers: EarlyAnswers, action: () => T): T {
    const outer = this.early;
    this.early = { answers, logged: this.context.answers() };
    try {
      return action();
    } finally {
      this.early = outer;
    }
  }

  /** Logs copies of the arguments, since many games pass the same object of keys in every tick. */
  logArguments(notes: Notes, args: readonly unknown[]): void {
    let objects = 0;
    for (let index = 0; index < args.length; index++)
      if (typeof args[index] === 'object' && args[index] !== null) objects++;
    // Several objects are copied together, to keep what they share. Copying each apart is quicker, and gives better errors.
    if (objects > 1)
      return void (notes.args = copyInto(notes.args, args, this.rulesFor('The list of arguments')) as unknown[]);
    const copies = (notes.args ??= []);
    if (copies.length > args.length) copies.length = args.length;
    for (let index = 0; index < args.length; index++) {
      const rules = (this.argumentRules[index] ??= this.rulesFor(`Argument ${index + 1} of the update`));
      copies[index] = copyInto(copies[index], args[index], rules);
    }
  }

  /** Drops the answers that are left over from earlier frames. */
  endFrame(notes: Notes | undefined): void {
    const { asked, spawned } = this;
    notes?.inputs?.forEach((answers, name, all) => {
      const count = asked.get(name) ?? 0;
      if (count === 0) all.delete(name);
      else if (answers.length > count) answers.length = count;
    });
    if (asked.size > 0) asked.clear();
    if (spawned.length === 0 && !notes?.spawned) return;
    const ways = spawned.splice(0);
    if (notes)
      notes.spawned =
        ways.length > 0 ? (copyInto(undefined, ways, this.rulesFor('An answer')) as unknown[][]) : undefined;
  }

  private askEarly<T>(name: string, read: () => T, rules: CopyRules): T {
    const { answers, logged } = this.early!;
    if (!Object.hasOwn(answers, name))
      Object.defineProperty(answers, name, { value: [], enumerable: true, writable: true, configurable: true });
    if (logged && answers[name].length > 0) return answers[name].shift() as T;
    const answer = this.readSource(read);
    if (!logged) answers[name].push(copyInto(undefined, answer, rules));
    return answer;
  }

  private rulesFor(what: string): CopyRules {
    return { what, keeps: this.isTracked, isInput: true };
  }

  private readonly isTracked = (object: object): boolean =>
    this.context.isNamed(object) || this.context.capture().reaches(object);

  private readSource<T>(read: () => T): T {
    this.clock.isReadingInput = true;
    try {
      return read();
    } finally {
      this.clock.isReadingInput = false;
    }
  }

  /** What the re-run has spawned in place of a logged answer. Changed code may have spawned nothing like it. */
  private standInFor({ spawned }: AnswerLog, copy: unknown, name: string, index: number): object | undefined {
    const ways: unknown[] = Array.isArray(spawned) ? spawned : [];
    const way = ways.filter(Array.isArray).find((each) => each[0] === name && each[1] === index);
    const found = way && followWay(way.slice(2) as Way);
    return isObject(found) && isObject(copy) && Object.getPrototypeOf(found) === Object.getPrototypeOf(copy)
      ? found
      : undefined;
  }

  private answer(logged: AnswerLog, name: string, index: number): unknown {
    const answers = logged.byInput.get(name) ?? [];
    if (index < answers.length) return answers[index];
    if (logged.repeatsLast && answers.length > 0) return answers.at(-1);
    const path = appendSegment('$inputs', isIdentifier(name) ? { type: 'name', name } : { type: 'key', key: name });
    const message = `The re-run asked the input ${describe(name)} for answer ${index + 1}, but this frame logged ${answers.length}. Either it threw then, or the code or something untracked has changed its course; record again with this code.`;
    throw (logged.missing ??= new TickbackError('INPUT_NOT_LOGGED', message, { path }));
  }
}
