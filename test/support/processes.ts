import { spawn, spawnSync, type ChildProcessWithoutNullStreams } from 'node:child_process';
import { mkdtempSync, realpathSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';

export const CHECKOUT = resolve(__dirname, '../..');

export interface ScriptOptions {
  args?: string[];
  /** Such as `--expose-gc`. */
  nodeFlags?: string[];
  cwd?: string;
}

/** Runs a command to its end and returns what it printed. If it fails, throws with all its output. */
export function run(command: string, args: string[], cwd: string = CHECKOUT): string {
  const { error, status, signal, stdout, stderr } = spawnSync(command, args, {
    cwd,
    encoding: 'utf8',
    maxBuffer: 2 ** 28,
    // jest's own timeout cannot interrupt a synchronous call.
    timeout: 600_000,
  });
  if (error) throw error;
  if (status !== 0) throw new Error(`${command} ${args.join(' ')} ended with ${status ?? signal}:\n${stdout}${stderr}`);
  return stdout;
}

function nodeArguments(file: string, { args = [], nodeFlags = [] }: ScriptOptions): string[] {
  return [...nodeFlags, join(CHECKOUT, 'scripts/run.js'), resolve(CHECKOUT, file), ...args];
}

/** Runs a TypeScript file to its end in a Node process of its own, as `run` does a command. */
export function runScript(file: string, options: ScriptOptions = {}): string {
  return run(process.execPath, nodeArguments(file, options), options.cwd);
}

/** Starts a TypeScript file in a Node process of its own. The caller ends it. */
export function startScript(
  file: string,
  options: ScriptOptions & { env?: NodeJS.ProcessEnv } = {},
): ChildProcessWithoutNullStreams {
  return spawn(process.execPath, nodeArguments(file, options), {
    cwd: options.cwd ?? CHECKOUT,
    env: { ...process.env, ...options.env },
  });
}

/** A new folder outside the checkout. The caller removes it. */
export function temporaryFolder(): string {
  return realpathSync(mkdtempSync(join(tmpdir(), 'tickback-')));
}
