import { A_FUNCTION, A_STRING, checkArgument } from '../base/check.js';
import { describe, TickbackError } from '../base/errors.js';
import { appendStep, isIdentifier } from '../base/path.js';
import { copyInto, type CopyRules } from '../capture/copy.js';
import type { Notes } from '../timeline/notes.js';
import type { Clock } from './clock.js';

const MAX_ANSWERS = 1_000_000;

/** Logs what an update is given, and in a replay gives it again. */
export class Inputs {
  /** In a replay, the logged answers of the frame that is being run. */
  logged: ReadonlyMap<string, readonly unknown[]> | undefined;
  /** The first input that a replay asked for in vain, kept in case the game swallows the error. */
  missing: TickbackError | undefined;
  private readonly asked = new Map<string, number>();
  private readonly argumentRules: CopyRules[] = [];

  /** `target` gives the notes that answers are logged in, or undefined while they are not. */
  constructor(
    private readonly target: () => Notes | undefined,
    private readonly clock: Clock,
    private readonly keeps: CopyRules['keeps'],
  ) {}

  wrap<T>(name: string, read: () => T): () => T {
    checkArgument("An input's name", name, A_STRING);
    checkArgument(`The source of the input ${describe(name)}`, read, A_FUNCTION);
    const rules = this.rulesFor(`The input ${describe(name)}`);
    return (): T => {
      const { logged, clock } = this;
      const notes = this.target();
      if (clock.isAside || (!notes && !logged)) return read();
      const index = this.asked.get(name) ?? 0;
      const answer = logged ? (this.answer(logged, name, index) as T) : this.readAside(read);
      if (notes && index < MAX_ANSWERS) {
        const answers = (notes.inputs ??= new Map()).get(name) ?? [];
        answers[index] = copyInto(answers[index], answer, rules);
        notes.inputs.set(name, answers);
      }
      this.asked.set(name, index + 1);
      return answer;
    };
  }

  /** Copies them, since a game reuses one object for its keys. */
  logArguments(notes: Notes, args: readonly unknown[]): void {
    let objects = 0;
    for (let index = 0; index < args.length; index++)
      if (typeof args[index] === 'object' && args[index] !== null) objects++;
    // Together, they keep what they share. Apart is quicker, and an error can say which.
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
    const { asked } = this;
    notes?.inputs?.forEach((answers, name, all) => {
      const count = asked.get(name) ?? 0;
      if (count === 0) all.delete(name);
      else if (answers.length > count) answers.length = count;
    });
    if (asked.size > 0) asked.clear();
  }

  private rulesFor(what: string): CopyRules {
    return { what, keeps: this.keeps, isInput: true };
  }

  private readAside<T>(read: () => T): T {
    this.clock.isAside = true;
    try {
      return read();
    } finally {
      this.clock.isAside = false;
    }
  }

  private answer(logged: ReadonlyMap<string, readonly unknown[]>, name: string, index: number): unknown {
    const answers = logged.get(name) ?? [];
    if (index < answers.length) return answers[index];
    const path = appendStep('$inputs', isIdentifier(name) ? { type: 'name', name } : { type: 'key', key: name });
    const message = `The re-run asked the input ${describe(name)} for answer ${index + 1}, but this frame logged ${answers.length}. The code or something untracked has changed its course; record again with this code.`;
    throw (this.missing ??= new TickbackError('INPUT_NOT_LOGGED', message, { path }));
  }
}
