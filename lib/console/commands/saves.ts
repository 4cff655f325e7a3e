import { describe, describeBytes, messageOf } from '../../base/errors.js';
import type { Path } from '../../base/path.js';
import { parseJson } from '../../edit/json.js';
import { countOf, type LiveRef } from '../../edit/live-reader.js';
import { plural } from '../format.js';
import { type Args, refuse, unquote } from '../line.js';
import { matching, suggestion } from '../nearest.js';
import { MAX_FILE_BYTES } from '../save-storage.js';
import type { Command, Session } from '../session.js';

/** In UTF-8, for one of a string's code units. */
const MAX_BYTES_A_UNIT = 3;
const EXTENSION = /\.json$/i;
const NAME = /^[\p{L}\p{N}][\p{L}\p{M}\p{N}_ .-]{0,63}$/u;
/** On Windows these are devices, in any folder and with any extension. */
const DEVICE = /^(?:con|prn|aux|nul|com\d|lpt\d) *(?:\.|$)/i;

function isName(name: string): boolean {
  return NAME.test(name) && !DEVICE.test(name);
}

function savedFiles({ storage }: Session): string[] {
  return storage.names().filter((file) => EXTENSION.test(file) && isName(file.replace(EXTENSION, '')));
}

export function savedNames(session: Session): string[] {
  return savedFiles(session).map((file) => file.replace(EXTENSION, ''));
}

/** The value and the file that a line names. A file that differs only by case is the same file on most systems. */
function readArguments(args: Args, session: Session): { path: Path; ref: LiveRef; name: string; file: string } {
  const path = session.paths.normalize(args.path());
  const ref = session.paths.one(path);
  const name = unquote(args.rest('a name')).replace(EXTENSION, '');
  if (!isName(name))
    refuse(
      `${describe(name)} cannot name a save. Use up to 64 letters, digits, spaces, dots, - and _, as in boss-fight.`,
    );
  return { path, ref, name, file: matching(`${name}.json`, savedFiles(session)) ?? `${name}.json` };
}

const save: Command = {
  name: 'save',
  shape: 'PATH NAME',
  help: 'Saves a value as JSON: to a file in Node, to browser storage in a page.',
  example: 'save game.npcs wave1',
  takes: ['path', 'save'],
  run(args, session) {
    const { storage, state } = session;
    const { ref, file } = readArguments(args, session);
    const text = `${JSON.stringify(state.toJson(ref), undefined, 2)}\n`;
    if (text.length * MAX_BYTES_A_UNIT > MAX_FILE_BYTES && new TextEncoder().encode(text).length > MAX_FILE_BYTES)
      refuse(`That is over ${describeBytes(MAX_FILE_BYTES)} as JSON. Save a part of it.`);
    try {
      storage.write(file, text);
    } catch (error) {
      refuse(`${storage.locate(file)} could not be written: ${messageOf(error)}. Make room, or choose another folder.`);
    }
    return `Saved ${state.reader.pathOf(ref)} to ${storage.locate(file)}.`;
  },
};

function loadCommand(name: string, help: string, appends: boolean): Command {
  return {
    name,
    shape: 'PATH NAME',
    help,
    example: `${name} game.npcs wave1`,
    takes: ['path', 'save'],
    run(args, session): string {
      const { storage, state } = session;
      const { path, ref: target, name: saved, file } = readArguments(args, session);
      const shownPath = state.reader.pathOf(target);
      const text = storage.read(file);
      if (text === undefined) {
        const names = savedNames(session);
        const known = names.length > 0 ? `There are: ${names.slice(0, 12).join(', ')}.` : 'Make one with save.';
        refuse(`There is no save named ${describe(saved)}. ${suggestion(saved, names, known)}`);
      }
      const { json } = parseJson(text, storage.locate(file));
      state.apply(state.builder[appends ? 'concat' : 'fill'](target, json));
      const [ref] = state.resolve(path);
      const size = ref?.kind && ref.kind !== 'object' ? `, which has ${plural(countOf(ref), 'member')} now` : '';
      return `Loaded ${saved} into ${shownPath}${size}.`;
    },
  };
}

export const SAVE_COMMANDS = [
  save,
  loadCommand('load', 'Replaces a value with a saved one.', false),
  loadCommand('concatload', 'Appends a saved value to a collection.', true),
];
