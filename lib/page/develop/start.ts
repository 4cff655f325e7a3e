// Starts tickback in a page, as its server or the page before it has asked.
import type { Rewind } from 'tickback';
import { messageOf } from '../../base/errors.js';
import { repeat } from '../../base/scheduler.js';
import { pageHooks } from '../../base/page-root.js';
import { installPage, pageAdapter } from '../install.js';
import { type Control, CONTROL, type Launch, LAUNCH, type RerunStatus } from '../launch.js';
import type { Header } from '../log/format.js';
import { inflateLog, readPageLog } from '../log/read.js';
import type { PageLog } from '../log/types.js';
import { page } from '../page.js';
import type { Recorder } from '../record/recorder.js';
import { testerOf } from '../record/tester.js';
import { onAttach } from '../session.js';
import { Developer } from './developer.js';
import { decodeBase64, type HandOver, HandOverStore } from './hand-over.js';
import { PageRewind } from './page-rewind.js';
import { Run } from './run.js';

const POLL_MS = 20;

export const launch = (globalThis as { [LAUNCH]?: Launch })[LAUNCH];

/** Returns a function that gives the page's rewind. Only the first copy of tickback in a page does more than count itself. */
export function startPage(): () => Rewind | undefined {
  if (pageAdapter()) {
    installPage();
    return () => pageAdapter()!.page.attachment?.rewind;
  }
  const isTest = launch?.mode === 'test';
  const store = new HandOverStore();
  const handOver = isTest ? undefined : store.received;
  const rewind = new PageRewind(launch !== undefined && !isTest);
  const developer = new Developer(store, rewind);
  let run: Run | undefined;
  let refusal: string | undefined;

  function prepare(recorder: Recorder): Header | undefined {
    // Where another script has installed the recorder, this is not called, and the page cannot be run on a log.
    pageHooks.runLog = (log): void => developer.open(log);
    let log: PageLog | undefined;
    try {
      log = logOf(handOver);
    } catch (error) {
      refusal = messageOf(error);
    }
    if (!log) return undefined;
    const given = handOver ?? { purpose: 'view', isGuest: true };
    const kind = isTest ? 'test' : given.purpose === 'view' ? 'view' : 'own';
    recorder.isGuest = given.isGuest ?? false;
    const options = {
      kind,
      compares: launch?.compare ?? true,
      needsRecorder: !handOver,
      pictures: launch?.pictures ?? 'last',
    } as const;
    run = new Run(recorder, log, rewind, { ...options, ...(!isTest && developer.follow(given, log)) });
    return log.header;
  }

  const installation = installPage(prepare);
  const control: Control = {
    reload: () => developer.reload(),
    status: () => run?.status() ?? refused(refusal),
    log: () => installation.recorder.text(),
  };
  Reflect.set(globalThis, CONTROL, control);
  run?.start(installation);
  if (refusal) installation.onStart.add(() => developer.say([refusal!], true));
  const startsAtOnce =
    launch !== undefined && !isTest && (!run || (handOver !== undefined && handOver.purpose !== 'view'));
  if (startsAtOnce) installation.onStart.add(() => rewind.start());
  if (launch && !isTest) {
    testerOf(installation);
    onAttach.add((session) => {
      developer.watchResumes(session);
      developer.watchRefusals(session);
    });
  }
  if (handOver && !handOver.log) whenRecording(rewind, (current) => void developer.loadOldState(handOver, current));
  return () => {
    // A game's own script may ask before the page has started.
    if (startsAtOnce && !page.attachment) rewind.start();
    return rewind.current;
  };
}

function logOf(handOver: HandOver | undefined): PageLog | undefined {
  if (handOver) return handOver.log === undefined ? undefined : inflateLog(decodeBase64(handOver.log));
  if (launch?.file === undefined) return undefined;
  const log = readPageLog(decodeBase64(launch.file));
  if (!log) throw new Error('The file holds no log of a page. Replay it with --game, or view it without --page.');
  return log;
}

function refused(message: string | undefined): RerunStatus | undefined {
  if (message === undefined) return undefined;
  const refusal = { code: 'BAD_LOG', message } as const;
  const result = {
    ok: false,
    frame: 0,
    frames: 0,
    comparedUpTo: -1,
    errors: [],
    divergence: undefined,
    refusal,
    warnings: [],
  };
  return { frame: 0, frames: 0, heartbeat: 0, result };
}

function whenRecording(rewind: PageRewind, action: (rewind: Rewind) => void): void {
  const stop = repeat(() => {
    if (!rewind.current || rewind.current.frame < 1) return;
    stop();
    action(rewind.current);
  }, POLL_MS);
}
