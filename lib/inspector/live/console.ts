import type { Task } from '../../base/task.js';
import { complete } from '../../console/complete.js';
import { sessionOf } from '../../console/create-console.js';
import { runTask } from '../../console/run.js';
import type { Session } from '../../console/session.js';
import type { ArgsOf, ConsoleControls, Handlers } from '../inspector.js';
import type { ConsoleAnswer } from '../types.js';
import type { Game } from './game.js';

/** The game's one console, for one viewer. It is made when a viewer first asks for it. */
export function consoleOf(game: Game, readOnly: boolean): Handlers {
  const { rewind } = game;

  /** Settings belong to a viewer, so they are a root only during that viewer's call. */
  function withSettings<T>(panel: object | undefined, action: (session: Session) => T): T {
    const session = sessionOf(rewind);
    const hide = panel && session.state.expose('panel', panel);
    try {
      return action(session);
    } finally {
      hide?.();
    }
  }

  function setControls({ pointer, keys }: ConsoleControls): void {
    const { controls } = sessionOf(rewind);
    if (pointer) controls.setPointer(pointer.x, pointer.y, pointer.down);
    controls.setKeys(keys);
  }

  function* runLine({ line, panel: given, controls }: ArgsOf<'runLine'>, onlyReads = false): Task<ConsoleAnswer> {
    if (controls) setControls(controls);
    const panel = given && (JSON.parse(JSON.stringify(given)) as object);
    const task = runTask(sessionOf(rewind), line, onlyReads);
    function next(): ReturnType<typeof task.next> {
      const { paused } = rewind;
      const slice = withSettings(panel, () => task.next());
      if (paused && !rewind.paused) game.dropMarksAfter(rewind.frame);
      return slice;
    }
    let slice = next();
    try {
      for (; !slice.done; slice = next()) yield slice.value;
    } finally {
      task.return({ ok: false, text: '' });
    }
    return { ...slice.value, panel };
  }

  const queries: Handlers = {
    completeLine: ({ line, panel }) => withSettings(panel, (session) => complete(session, line)),
    consoleHistory: () => [...sessionOf(rewind).memory.history],
    consoleStatus: ({ panel }) =>
      withSettings(panel, ({ watches, pins, notices }) => ({
        watches: watches.read(),
        pins: [...pins.all.keys()],
        notices: [...notices],
      })),
    queryLine: ({ line, panel }) => runLine({ line, panel }, true),
  };
  return readOnly ? queries : { ...queries, runLine: (args) => runLine(args), setControls };
}
