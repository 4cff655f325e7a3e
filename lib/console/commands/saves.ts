import { describe, describeBytes, messageOf } from '../../base/errors.js';
import type { Path } from '../../base/path.js';
import type { Edit } from '../../live-edits.js';
import { type Json, parseJson } from '../../live-json.js';
import { countOf, type LivePlace } from '../../live-places.js';
import { plural } from '../format.js';
import { type Args, refuse, unquote } from '../line.js';
import { matching, suggestion } from '../nearest.js';
import { nameIn } from '../paths.js';
import type { Session } from '../session.js';
import { MAX_FILE_BYTES } from '../shelf.js';
import type { Command, Steps } from './command.js';

const EXTENSION = /\.json$/i;
const NAME = /^[\p{L}\p{N}][\p{L}\p{M}\p{N}_ .-]{0,63}$/u;
/** On Windows these are devices, in any folder and with any extension. */
const DEVICE = /^(?:con|prn|aux|nul|com\d|lpt\d) *(?:\.|$)/i;

function isName(name: string): boolean {
  return NAME.test(name) && !DEVICE.test(name);
}

function savedFiles({ shelf }: Session): string[] {
  return shelf.names().filter((file) => EXTENSION.test(file) && isName(file.replace(EXTENSION, '')));
}

export function savedNames(session: Session): string[] {
  return savedFiles(session).map((file) => file.replace(EXTENSION, ''));
}

/** The place and the file that a line names. A file that differs only by case is the same file on most systems. */
function readArguments(args: Args, session: Session): { path: Path; place: LivePlace; name: string; file: string } {
  const path = session.paths.spell(args.path());
  const place = session.paths.one(path);
  const name = unquote(args.rest('a name')).replace(EXTENSION, '');
  if (!isName(name))
    refuse(
      `${describe(name)} cannot name a save. Use up to 64 letters, digits, spaces, dots, - and _, as in boss-fight.`,
    );
  return { path, place, name, file: matching(`${name}.json`, savedFiles(session)) ?? `${name}.json` };
}

const save: Command = {
  name: 'save',
  shape: 'PATH NAME',
  help: 'Saves a value as JSON: to a file in Node, to browser storage in a page.',
  example: 'save game.npcs wave1',
  takes: ['path', 'save'],
  *run(args, session) {
    const { shelf, state } = session;
    const { place, file } = readArguments(args, session);
    // In one step, so that all its parts are of one moment.
    const json = state.toJson(place);
    yield;
    const text = `${JSON.stringify(json, undefined, 2)}\n`;
    yield;
    if (new TextEncoder().encode(text).length > MAX_FILE_BYTES)
      refuse(`That is over ${describeBytes(MAX_FILE_BYTES)} as JSON. Save a part of it.`);
    try {
      shelf.write(file, text);
    } catch (error) {
      refuse(`${shelf.locate(file)} could not be written: ${messageOf(error)}. Make room, or choose another folder.`);
    }
    return `Saved ${state.reader.pathOf(place)} to ${shelf.locate(file)}.`;
  },
};

function loadCommand(
  name: string,
  help: string,
  plan: (session: Session, place: LivePlace, json: Json) => Edit[],
): Command {
  return {
    name,
    shape: 'PATH NAME',
    help,
    example: `${name} game.npcs wave1`,
    takes: ['path', 'save'],
    *run(args, session): Steps<string> {
      const { shelf, state } = session;
      const { path, name: saved, file } = readArguments(args, session);
      const text = shelf.read(file);
      if (text === undefined) {
        const names = savedNames(session);
        const known = names.length > 0 ? `There are: ${names.slice(0, 12).join(', ')}.` : 'Make one with save.';
        refuse(`There is no save named ${describe(saved)}. ${suggestion(saved, names, known)}`);
      }
      const { json } = parseJson(text, shelf.locate(file));
      // A viewer's settings can be reached only in the first step.
      if (!state.isExtra(nameIn(path[0]))) yield;
      const place = session.paths.one(path);
      state.apply(plan(session, place, json));
      const size = place.kind && place.kind !== 'object' ? `, which has ${plural(countOf(place), 'member')} now` : '';
      return `Loaded ${saved} into ${state.reader.pathOf(place)}${size}.`;
    },
  };
}

export const SAVE_COMMANDS = [
  save,
  loadCommand('load', 'Replaces a value with a saved one.', ({ state }, place, json) =>
    state.builder.fill(place, json),
  ),
  loadCommand('concatload', 'Appends a saved value to a collection.', ({ state }, place, json) =>
    state.builder.concat(place, json),
  ),
];
