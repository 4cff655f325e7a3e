import type { Rewind } from '../../rewind/api.js';
import type { Args } from '../line.js';
import type { Command } from '../session.js';
import { runGameCode } from './call.js';

function timeCommand(
  about: Pick<Command, 'name' | 'shape' | 'help' | 'example'>,
  read: (args: Args, rewind: Rewind) => number | undefined,
  act: (rewind: Rewind, number: number) => string | void,
): Command {
  return {
    ...about,
    takes: [],
    run(args, { rewind, state }): string {
      const number = read(args, rewind) ?? 1;
      args.end();
      state.checkEnabled();
      return act(rewind, number) ?? `${rewind.paused ? 'Paused at' : 'Live from'} frame ${rewind.frame}.`;
    },
  };
}

const nothing = (): undefined => undefined;
const optional =
  (what: string) =>
  (args: Args): number | undefined =>
    args.isOver ? undefined : args.number(what);

const resume: Command = {
  name: 'resume',
  shape: '',
  help: 'Goes live from the frame shown.',
  example: 'resume',
  takes: [],
  *run(args, { rewind, internals, state }) {
    args.end();
    state.checkEnabled();
    yield* internals!.resume();
    return `Live from frame ${rewind.frame}.`;
  },
};

const restart: Command = {
  name: 'restart',
  shape: '',
  help: "Clears the pins, then calls the game's own restart, or else resumes from the oldest frame.",
  example: 'restart',
  takes: [],
  *run(args, session) {
    const { rewind, internals, pins, options } = session;
    args.end();
    if (options.restart) {
      pins.clear();
      session.follow('restart', runGameCode(session, 'restart', options.restart));
      return 'Restarted.';
    }
    rewind.seek(rewind.history.first);
    pins.clear();
    const guard = internals!.guard();
    try {
      yield* internals!.resume();
    } finally {
      // A viewer that leaves between the slices must not leave the game standing at its oldest frame.
      if (!guard.sawMove && !guard.sawPause) rewind.resume();
    }
    return `Restarted from frame ${rewind.frame}.`;
  },
};

export const TIME_COMMANDS = [
  timeCommand({ name: 'pause', shape: '', help: 'Pauses the game.', example: 'pause' }, nothing, (rewind) =>
    rewind.pause(),
  ),
  resume,
  timeCommand(
    {
      name: 'step',
      shape: '[FRAMES]',
      help: 'Moves by some frames. At the last, it lets one update run.',
      example: 'step -10',
    },
    optional('a number of frames'),
    (rewind, frames) => {
      rewind.step(frames);
      return rewind.paused ? undefined : `The next update makes frame ${rewind.frame + 1}, and pauses.`;
    },
  ),
  timeCommand(
    { name: 'seek', shape: 'FRAME | first | last', help: 'Pauses at a frame.', example: 'seek 120' },
    (args, { history }) =>
      args.match(/first$/iy) ? history.first : args.match(/last$/iy) ? history.last : args.number('a frame number'),
    (rewind, frame) => rewind.seek(frame),
  ),
  timeCommand(
    {
      name: 'play',
      shape: '[SPEED]',
      help: 'Plays the history. A negative speed goes backwards.',
      example: 'play -0.5',
    },
    optional('a speed'),
    (rewind, speed) => {
      rewind.play(speed);
      return `Playing from frame ${rewind.frame} at speed ${speed}.`;
    },
  ),
  restart,
];
