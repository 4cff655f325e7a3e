import { appendSegment, parsePath, type Segment } from '../base/path.js';
import { savedNames } from './commands/saves.js';
import { MAX_LINE_LENGTH, OPERATORS, splitWords } from './line.js';
import { methodsOf } from './methods.js';
import { commandIn, expandAlias } from './run.js';
import type { Argument, Session } from './session.js';

const MAX_CHOICES = 200;
const MAX_SAMPLED = 50;
const MAX_WORD_LENGTH = 1000;
/** The path that a line ends in, which may stop inside a bracket. */
const LAST_PATH = /(?:[\p{ID_Continue}$#.]|(?<=\.)[*-]|\["[^"]*"\]|\[[^\][" ]*\])*(?:\["[^"]*"?|\[\d*)?$/u;
const LAST_WORD = /\S*$/;
const PATH_ARGUMENTS: readonly unknown[] = ['start', 'path', 'value', 'callable'];
const LAST_SEGMENT = /^(.+?)(\.[\p{ID_Continue}$]*|\["[^"]*"?|\[\d*)$/u;

/** Whole lines that `line` may become. It never throws: a line that makes no sense has none. */
export function complete(session: Session, line: string): string[] {
  try {
    if (line.length > MAX_LINE_LENGTH) return [];
    const split = (pattern: RegExp): [string, string] => {
      const word = pattern.exec(line.slice(-MAX_WORD_LENGTH))![0];
      return [line.slice(0, line.length - word.length), word];
    };
    // A name or an operator may hold characters that no path has.
    const isName = !PATH_ARGUMENTS.includes(argumentAt(session, split(LAST_WORD)[0]));
    const [head, word] = split(isName && !/\["[^"]*$/.test(line) ? LAST_WORD : LAST_PATH);
    const kind = argumentAt(session, head);
    const [, base, segment] = (PATH_ARGUMENTS.includes(kind) && LAST_SEGMENT.exec(word)) || [];
    const choices = base ? segmentsAfter(session, base, segment) : offered(wordsFor(session, kind, word), word);
    return choices.map((choice) => head + choice);
  } catch {
    return [];
  }
}

/** What belongs after `head`. */
function argumentAt(session: Session, head: string): Argument | 'start' | 'assignment' | undefined {
  if (head.trim() === '') return 'start';
  const named = commandIn(session, expandAlias(session, head.trimStart()));
  const words = splitWords(named?.rest ?? head);
  const position = /[\s,]$/.test(head) ? words.length : words.length - 1;
  if (!named) return words.length === 1 && !/[=(]\s*$/.test(head) ? 'assignment' : 'value';
  const { takes, repeats } = named.command;
  return takes[position] ?? (repeats ? takes.at(-1) : undefined);
}

function wordsFor(session: Session, kind: ReturnType<typeof argumentAt>, typed: string): string[] {
  const { state, paths, commands, memory } = session;
  // The fields of a root may start a path too. They would crowd an empty line.
  const starts = (): string[] => [...state.rootNames(), ...(typed ? paths.namesIn(paths.openRoots()) : [])];
  const roots = (): string[] => starts().map((name) => appendSegment('', { type: 'name', name }));
  switch (kind) {
    case 'start':
      return [...commands.keys(), ...memory.aliases.keys(), ...roots()];
    case 'path':
    case 'value':
      return roots();
    case 'callable':
      return [...session.functions.keys(), ...roots()];
    case 'assignment':
      return ['=', ...OPERATORS];
    case 'operator':
      return OPERATORS;
    case 'command':
      return [...commands.keys()];
    case 'alias':
      return [...memory.aliases.keys()];
    case 'save':
      return savedNames(session);
    case 'pin':
      return [...session.pins.all.keys(), 'all'];
    case 'watch':
      return [...session.watches.all.keys(), 'all'];
    default:
      return [];
  }
}

/** Fields and members first, then methods. */
function segmentsAfter({ paths, state }: Session, base: string, typed: string): string[] {
  const { reader } = state;
  const owners = paths.find(parsePath(base), MAX_SAMPLED);
  const isBracket = typed.startsWith('[');
  const parts = owners.flatMap((owner) => [
    ...reader.fields(owner),
    ...reader.members(owner, owner.kind === 'map' ? Infinity : MAX_SAMPLED),
  ]);
  const segments = parts.map((part): Segment => {
    const isPlain = typeof part.key === 'string' || typeof part.key === 'number';
    return isBracket && isPlain ? { type: 'key', key: part.key as string } : reader.segmentTo(part);
  });
  const keys = new Set(parts.map(({ key }) => key));
  const counts = paths.namesIn(owners).filter((name) => !keys.has(name));
  const names = isBracket ? [] : [...counts, ...owners.flatMap((owner) => methodsOf(owner))];
  const texts = [...segments, ...names.map((name): Segment => ({ type: 'name', name }))].map((segment) =>
    appendSegment(base, segment).slice(base.length),
  );
  // After a dot, a key that needs brackets is offered too.
  const byName = isBracket ? [] : texts.filter((text) => text.startsWith('[') && offered([bare(text)], bare(typed))[0]);
  return [...new Set([...offered(texts, typed), ...byName])].slice(0, MAX_CHOICES).map((text) => base + text);
}

function offered(choices: readonly string[], typed: string): string[] {
  const start = typed.toLowerCase();
  const isAsked = (choice: string): boolean => !bare(choice).startsWith('_') || bare(typed).startsWith('_');
  return [...new Set(choices)]
    .filter((choice) => choice.toLowerCase().startsWith(start) && isAsked(choice))
    .slice(0, MAX_CHOICES);
}

function bare(segment: string): string {
  return segment.replace(/^[.[]"?/, '');
}
