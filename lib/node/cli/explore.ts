import { existsSync } from 'node:fs';
import { extname } from 'node:path';
import type { Command } from 'commander';
import { printable } from '../../recording/text/printable.js';
import { explore } from '../explore/explore.js';
import type { ExploreOptions, ExploreResult, Finding } from '../explore/types.js';
import { serveJob, WORKER_COMMAND } from '../explore/workers.js';
import { readingCommand, wholeNumber } from './arguments.js';
import { callsOf, count, counted, prepare, type SearchFlags, withSearchFlags, writeOutput } from './search-flags.js';
import { Exit, print, printJson, status } from './terminal.js';

interface Flags extends SearchFlags, Pick<ExploreOptions, 'seed' | 'workers' | 'maxFailures'> {}

export function addExplore(program: Command): void {
  withSearchFlags(readingCommand(program, 'explore', 'play the game by itself, and record each throw, NaN or hang'))
    .requiredOption('--game <module>', 'a module whose default export sets up a new game and returns its rewind')
    .option('--seed <number>', 'another seed gives another search (default: 1)', wholeNumber)
    .option('--workers <count>', 'how many games to run at once (default: one for each core)', count)
    .option('--max-failures <count>', 'stop after so many distinct failures', count)
    .action(run);
  program.command(WORKER_COMMAND, { hidden: true }).action(serveJob);
}

async function run(file: string, flags: Flags): Promise<void> {
  const { out, seed, workers, maxFailures, json } = flags;
  const [recording, options] = prepare(file, flags, [out]);
  const files: string[] = [];
  const show = status();
  const result = await explore(recording, {
    ...options,
    seed,
    workers,
    maxFailures,
    onProgress: (soFar) => show(() => `Exploring: ${coverageOf(soFar)}, ${counted(soFar.findings.length, 'failure')}`),
    onFinding: (finding) => {
      const path = files.length === 0 ? out : freeNameBeside(out);
      writeOutput(path, finding.recording);
      files.push(path);
      if (!json) void print(linesOf(finding, path).map(printable));
    },
  });
  if (files.length > 0) process.exitCode = Exit.No;
  const findings = result.findings.map((finding, index) => ({ ...finding, recording: undefined, file: files[index] }));
  await (json ? printJson({ ...result, findings }) : print(summaryOf(result).map(printable)));
}

/** `bug-2.tickback` beside `bug.tickback`. Only the file that the user has named may be overwritten. */
function freeNameBeside(path: string): string {
  const extension = extname(path);
  for (let number = 2; ; number++) {
    const name = `${path.slice(0, path.length - extension.length)}-${number}${extension}`;
    if (!existsSync(name)) return name;
  }
}

function linesOf(finding: Finding, path: string): string[] {
  return [
    `FOUND ${path}: frame ${finding.frame}`,
    ...[finding.message, ...callsOf(finding)].map((line) => `      ${line}`),
  ];
}

function coverageOf({ seconds, ticks, states }: ExploreResult): string {
  return `${seconds.toFixed(1)} s, ${counted(ticks, 'tick')}, ${counted(states, 'state')}`;
}

function summaryOf(result: ExploreResult): string[] {
  const { findings, controls, spread } = result;
  return [
    `Found ${findings.length > 0 ? counted(findings.length, 'failure') : 'no failure'} in ${coverageOf(result)}.`,
    `Inputs: ${controls.join(', ') || "the game's generateInputs"}`,
    `Spread: ${spread.join(', ') || 'nothing, so it played at random. Name a value with --spread.'}`,
  ];
}
