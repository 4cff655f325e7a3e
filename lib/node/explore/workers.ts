// Runs a job in a process of its own. A game there has fresh modules, and can print, exit or run out of memory.
import { fork } from 'node:child_process';
import { join } from 'node:path';
import { messageOf, TickbackError } from '../../base/errors.js';
import { importGame } from '../game-module.js';
import { ownFile, packageRoot } from '../own-files.js';
import { type JobKind, type Jobs, runJob } from './jobs.js';

/** The hidden command of the CLI that makes it a worker. */
export const WORKER_COMMAND = 'worker';
const IN_WORKER = 'TICKBACK_WORKER';
/** The flags of Node that a game may need in order to load. With one such as `--eval`, a worker would run something else. */
const PASSED_ON =
  /^(?:-r|-C|--(?:import|require|loader|conditions|enable-source-maps|preserve-symlinks|max-old-space-size|(?:no-)?experimental-[\w-]+))(?:=|$)/;
/** How long a game may take to load and set itself up, unless an update may take longer. */
const START_SECONDS = 60;
const KEPT_OUTPUT = 1000;
const OWN_WARNING = /^tickback: /;

export interface Listener<Kind extends JobKind> {
  onReport?(report: Jobs[Kind]['report']): void;
  onWarning(message: string): void;
}

export interface RunningJob<Kind extends JobKind> {
  readonly result: Promise<Jobs[Kind]['result']>;
  /** Asks it to end with what it has. */
  stop(): void;
  /** Ends it at once, if it has a process. */
  kill(): void;
}

type Order = { module: string; kind: JobKind; job: Jobs[JobKind]['job'] } | 'stop';
type Answer =
  | { type: 'started' }
  | { type: 'report'; report: Jobs[JobKind]['report'] }
  | { type: 'warning'; message: string }
  | { type: 'result'; result: Jobs[JobKind]['result'] }
  | { type: 'error'; code: string; message: string; path?: string; frame?: number };

/** In a bundle of the CLI, that bundle. */
function cliFile(): string {
  return ownFile().replace(/own-files(\.[jt]s)$/, (_, extension: string) => join('cli', `bin${extension}`));
}

/** A worker would then run the user's own program again. A bundle of the CLI is known by its command. */
export function isInOtherBundle(): boolean {
  return cliFile() === ownFile() && process.argv[2] !== 'explore' && process.argv[2] !== 'shrink';
}

export function startWorker<Kind extends JobKind>(
  module: string,
  kind: Kind,
  job: Jobs[Kind]['job'],
  listener: Listener<Kind>,
): RunningJob<Kind> {
  if (process.env[IN_WORKER]) {
    const message = `${module} starts a search as it loads, so each worker would start another. Put the game in a module of its own.`;
    throw new TickbackError('BAD_GAME', message);
  }
  const cli = cliFile();
  const [program, ...args] = cli.endsWith('.ts') ? [join(packageRoot(), 'scripts', 'run.js'), cli] : [cli];
  const child = fork(program, [...args, WORKER_COMMAND], {
    serialization: 'advanced',
    stdio: ['ignore', 'ignore', 'pipe', 'ipc'],
    execArgv: process.execArgv.filter((text, at, all) => PASSED_ON.test(text.startsWith('-') ? text : all[at - 1])),
    env: { ...process.env, [IN_WORKER]: '1' },
    // Ctrl+C must reach only this process, which asks the worker for what it has.
    detached: true,
    windowsHide: true,
  } as Parameters<typeof fork>[2]);
  // A worker that has ended takes no orders, and `close` tells of that.
  const send = (order: Order): void => void child.send(order, () => undefined);
  const kill = (): void => void child.kill('SIGKILL');
  let output = '';
  child.stderr!.on('data', (data: Buffer) => (output = (output + String(data)).slice(-KEPT_OUTPUT)));
  process.once('exit', kill);
  const result = new Promise<Jobs[Kind]['result']>((resolve, reject) => {
    const seconds = Math.max(START_SECONDS, job.timeout ?? 0);
    const startTimer = setTimeout(() => {
      const message = `${module} has not returned its rewind after ${seconds} seconds. It must wait for no player, socket or page, and must not run the game's loop. If it is only slow, raise the timeout.`;
      reject(new TickbackError('BAD_GAME', message));
      kill();
    }, seconds * 1000);
    child.on('message', (answer: Answer) => {
      if (answer.type === 'started') clearTimeout(startTimer);
      else if (answer.type === 'report') listener.onReport?.(answer.report as Jobs[Kind]['report']);
      else if (answer.type === 'warning') listener.onWarning(answer.message);
      else if (answer.type === 'result') resolve(answer.result as Jobs[Kind]['result']);
      else reject(new TickbackError(answer.code, answer.message, answer));
    });
    child.on('error', reject).on('close', (status, signal) => {
      process.off('exit', kill);
      clearTimeout(startTimer);
      const message = `The process that ran ${module} has ended with ${signal ?? `code ${status}`}. The game must not exit, throw outside its update, or use up the memory.\n${output}`;
      reject(new TickbackError('BAD_GAME', message.trim()));
    });
  });
  send({ module, kind, job });
  return { result, stop: () => send('stop'), kill };
}

/** The worker's side. */
export function serveJob(): void {
  let isStopped = false;
  const send = (answer: Answer, then?: () => void): void => void process.send!(answer, undefined, undefined, then);
  // A game that logs in its update would spend the search on that.
  console.log = console.info = console.debug = console.error = (): void => undefined;
  console.warn = (text: unknown): void => {
    if (typeof text === 'string' && OWN_WARNING.test(text))
      send({ type: 'warning', message: text.replace(OWN_WARNING, '') });
  };

  async function answerTo({ module, kind, job }: Exclude<Order, 'stop'>): Promise<Answer> {
    try {
      const report = (report: Jobs[JobKind]['report']): void => send({ type: 'report', report });
      const link = { report, isStopped: (): boolean => isStopped, onStart: (): void => send({ type: 'started' }) };
      return { type: 'result', result: await runJob(kind, job, await importGame(module), link) };
    } catch (error) {
      if (!(error instanceof TickbackError))
        return { type: 'error', code: 'BAD_GAME', message: `${module} threw outside its update: ${messageOf(error)}` };
      return { type: 'error', code: error.code, message: error.message, path: error.path, frame: error.frame };
    }
  }

  process.on('disconnect', () => process.exit());
  process.on('message', (order: Order) => {
    if (order === 'stop') isStopped = true;
    // The game's timers and sockets would keep the process alive.
    else void answerTo(order).then((answer) => send(answer, () => process.exit()));
  });
}
