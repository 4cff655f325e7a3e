import { cpus } from 'node:os';
import { writeManual } from './runner/manual.js';
import { USAGE, chooseJobs, parseOptions, type Task, type Options } from './runner/options.js';
import { buildWorker, nodeArguments, profilePath, runCell } from './runner/processes.js';
import { hottestFunctions } from './runner/profile.js';
import { Results } from './runner/results.js';
import { reportTargets, type Target } from './runner/targets.js';
import { SECTIONS } from './sections/index.js';

function label({ section, row, contender }: Task): string {
  return `${section.name}/${row} ${contender}`;
}

function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** Contenders take turns, so that a slow minute on the machine falls on all alike. Returns the cells that failed. */
async function runRounds(jobs: Task[], options: Options, results: Results): Promise<Task[]> {
  const worker = await buildWorker();
  const failed: Task[] = [];
  const repeats = (job: Task): boolean =>
    !failed.includes(job) && (job.section.repeats?.(job, results.of(job.section)) ?? true);

  for (let round = 1; round <= options.rounds; round++) {
    const turn = round === 1 ? jobs : jobs.filter(repeats);
    for (const [index, job] of turn.entries()) {
      const clock = `${Math.round(process.uptime())} s`.padStart(5);
      console.error(`${clock}  round ${round}/${options.rounds}  ${index + 1}/${turn.length}  ${label(job)}`);
      const args = nodeArguments(worker, job, options);
      try {
        results.add(job, runCell(args));
        if (options.profile) console.error(`\nnode ${args.join(' ')}\n\n${hottestFunctions(profilePath(job))}\n`);
      } catch (error) {
        failed.push(job);
        console.error(`${label(job)} failed: ${messageOf(error)}. To run it alone:\nnode ${args.join(' ')}`);
      }
    }
  }
  return failed;
}

function describeRun({ quick, rounds }: Options): string {
  const machine = `Node ${process.version} on ${cpus().length} × ${cpus()[0]?.model.trim() ?? 'an unknown processor'}`;
  const method = `${quick ? 'Quick run' : 'Full run'}, ${rounds === 1 ? 'one round' : `median of ${rounds} rounds`}`;
  return `${machine}. ${method}, ${Math.round(process.uptime())} s.`;
}

function report(jobs: Task[], options: Options, results: Results): string[] {
  const blocks = ['# tickback benchmark', describeRun(options)];
  const targets: Target[] = [];
  for (const section of new Set(jobs.map((job: Task) => job.section))) {
    const part = section.report(results.of(section));
    blocks.push(`## ${section.title}`, ...part.text);
    targets.push(...part.targets);
  }
  return [...blocks, '## Targets', ...reportTargets(targets)];
}

/** By name, for the sections of which every cell is in `done`. Only a run of them all has the blocks `run` and `targets`. */
function manualBlocks(done: Task[], options: Options, results: Results): Map<string, readonly string[]> {
  const blocks = new Map<string, readonly string[]>();
  const targets: Target[] = [];
  for (const section of SECTIONS) {
    if (done.filter((job: Task) => job.section === section).length < section.cells(options.quick).length) continue;
    const part = section.report(results.of(section));
    blocks.set(section.name, part.summary ?? part.text);
    targets.push(...part.targets);
  }
  if (blocks.size < SECTIONS.length) return blocks;
  return blocks.set('run', [describeRun(options)]).set('targets', reportTargets(targets, false));
}

async function main(): Promise<void> {
  const options = parseOptions(process.argv.slice(2));
  if (options.help) return console.log(USAGE);
  const jobs = chooseJobs(SECTIONS, options);
  if (options.list) return console.log(jobs.map(label).join('\n'));

  const results = new Results();
  const failed = await runRounds(jobs, options, results);
  console.log(report(jobs, options, results).filter(Boolean).join('\n\n'));
  const done = jobs.filter((job: Task): boolean => !failed.includes(job));
  if (options.docs) writeManual(manualBlocks(done, options, results));
  if (failed.length > 0) {
    console.log(`\n**Failed:** ${failed.map(label).join(', ')}.`);
    process.exitCode = 1;
  }
}

main().catch((error: unknown): void => {
  console.error(messageOf(error));
  process.exitCode = 2;
});
