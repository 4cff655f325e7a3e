import { describe } from '../../base/errors.js';
import { isIdentifier } from '../../base/path.js';
import { inline, plural } from '../format.js';
import { refuse, splitWords } from '../line.js';
import { matching, suggestion } from '../nearest.js';
import type { Command, Session } from '../session.js';

function section(title: string, lines: readonly string[]): string {
  return lines.length > 0 ? `${title}:\n${lines.map((line) => `  ${line}`).join('\n')}` : `${title}: none`;
}

function aliasesOf({ memory }: Session): string {
  return section(
    'Aliases',
    [...memory.aliases].map(([name, text]) => `${name} = ${text}`),
  );
}

function signature({ name, shape }: Command): string {
  return `${name} ${shape}`.trim();
}

const alias: Command = {
  name: 'alias',
  shape: '[NAME TEXT]',
  help: 'Gives a command or a path a short name. Alone, it lists them.',
  example: 'alias god cpin game.player.hp 100',
  takes: ['other', 'value'],
  repeats: true,
  run(args, session) {
    if (args.isOver) return aliasesOf(session);
    const name = (args.match(/[a-z_]\w*(?=[ =]|$)/iy) ?? args.lacks('a one-word name')).toLowerCase();
    args.match(/=/y);
    const text = args.asTyped(args.rest('what the name stands for'));
    if (session.commands.has(name) || name === 'all' || matching(name, session.state.rootNames()))
      refuse(`${name} is already a command or a root. Choose another name.`);
    if (/^\w*/.exec(text)![0].toLowerCase() === name) refuse(`The alias ${name} cannot stand for itself.`);
    const failure = session.memory.setAlias(name, text);
    return `${name} = ${text}${failure ? `\nWarning: it will not outlast the game. ${failure}` : ''}`;
  },
};

const unalias: Command = {
  name: 'unalias',
  shape: 'NAME... | all',
  help: 'Removes aliases.',
  example: 'unalias god',
  takes: ['alias'],
  repeats: true,
  run(args, { memory }) {
    const known = [...memory.aliases.keys()];
    const names = args.match(/all$/iy) ? known : splitWords(args.rest('a name').toLowerCase());
    for (const name of names)
      if (!known.includes(name))
        refuse(`There is no alias named ${describe(name)}. ${suggestion(name, known, 'Type alias to see them.')}`);
    for (const name of names) memory.setAlias(name);
    return `Removed ${names.join(', ') || 'no alias'}.`;
  },
};

const env: Command = {
  name: 'env',
  shape: '',
  help: 'Shows the settings, roots, pins, watches, breakpoints and aliases.',
  example: 'env',
  takes: [],
  onlyReads: true,
  run(args, session) {
    args.end();
    const { rewind, state, pins, watches, functions, notices, options } = session;
    const { first, last, tickRate } = rewind.history;
    const root = (name: string): string =>
      `${isIdentifier(name) ? name : describe(name)} = ${inline(state.reader, state.resolve([{ type: 'name', name }])[0], 0)}`;
    return [
      section('Settings', [
        `frame = ${rewind.frame} (${rewind.paused ? 'paused' : 'live'})`,
        `history = ${plural(last - first + 1, 'frame')} from ${first}, ${tickRate} a second`,
        `saves = ${session.storage.locate('NAME.json')}`,
        ...(options.destroyAll ? [`destroy all = ${options.destroyAll.join(' ')}`] : []),
      ]),
      section('Roots', state.rootNames().map(root)),
      section('Functions', [...functions.keys()]),
      section(
        'Pins',
        [...pins.all.values()].map(({ path, text }) => `${path} at ${text}`),
      ),
      section('Watches', [...watches.all.keys()]),
      section('Breakpoints', session.breakpoints()),
      aliasesOf(session),
      ...(notices.length > 0
        ? [
            section(
              'Reported',
              notices.map(({ text }) => text),
            ),
          ]
        : []),
    ].join('\n');
  },
};

const list: Command = {
  name: 'list',
  shape: '',
  help: 'Lists the commands.',
  example: 'list',
  takes: [],
  onlyReads: true,
  run(args, { commands }) {
    args.end();
    const all = [...commands.values()];
    const width = Math.max(...all.map((command) => signature(command).length));
    return all.map((command) => `${signature(command).padEnd(width)}  ${command.help}`).join('\n');
  },
};

const help: Command = {
  name: 'help',
  shape: '[COMMAND]',
  help: 'Explains a command with an example, or all of them.',
  example: 'help pin',
  takes: ['command'],
  onlyReads: true,
  run(args, { commands }) {
    const explain = (command: Command): string => `${signature(command)}\n  ${command.help}\n  > ${command.example}`;
    const name = args.rest().toLowerCase();
    if (name === '') return [...commands.values()].map(explain).join('\n');
    const advice = suggestion(name, [...commands.keys()], 'Type list to see them.');
    return explain(commands.get(name) ?? refuse(`There is no command named ${describe(name)}. ${advice}`));
  },
};

export const META_COMMANDS = [alias, unalias, env, list, help];
