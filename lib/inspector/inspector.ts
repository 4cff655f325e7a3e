import type { Observable } from 'rxjs';
import type { Task } from '../base/task.js';
import type { Method, METHODS, WORLD_METHODS } from './methods.js';
import type { Status } from './types.js';

type Methods = typeof METHODS;
export type MethodName = keyof Methods;
export type ArgsOf<Name extends MethodName> = NonNullable<Methods[Name]['types']>['args'];
export type ResultOf<Name extends MethodName> = NonNullable<Methods[Name]['types']>['result'];
export type ConsoleControls = ArgsOf<'setControls'>;

/** A function for each method of a table. Long work runs in slices, and stops with `CANCELLED` once `signal` aborts. */
export type Client<Table> = {
  readonly [Name in keyof Table]: Table[Name] extends Method<infer Args, infer Result>
    ? (args: Args, signal?: AbortSignal) => Promise<Result>
    : never;
};

/** One viewer's access to a live game, a remote game or a file. Arguments and results are JSON, but for a file's bytes. */
export interface Inspector extends Client<Methods> {
  /** Emits at once and then on each change. While nobody listens, the inspector does no work and keeps no cache. */
  readonly status$: Observable<Status>;
  /** Cancels what is running, ends the stream, and removes the breakpoints that this viewer added. */
  dispose(): void;
}

export type WorldInspector = Client<typeof WORLD_METHODS>;

/** The code behind an inspector's methods. A handler returns its result, or a task that gives the result. */
export type Handlers = {
  [Name in MethodName]?: (args: ArgsOf<Name>) => Task<ResultOf<Name> | void> | ResultOf<Name> | void;
};

/** Sends every method of `table` through one function, which leads to local code or to a socket. */
export function clientOf<Table extends object>(
  table: Table,
  call: (name: keyof Table, args: object, signal?: AbortSignal) => Promise<unknown>,
): Client<Table> {
  const methods = (Object.keys(table) as (keyof Table)[]).map((name) => [
    name,
    (args: object, signal?: AbortSignal) => call(name, args, signal),
  ]);
  return Object.fromEntries(methods) as Client<Table>;
}
