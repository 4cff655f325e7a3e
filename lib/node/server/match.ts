import { A_FUNCTION, checkOptions, isRecord, type Rule } from '../../base/check.js';
import { describe, messageOf } from '../../base/errors.js';
import { FieldLabels } from '../../inspector/field-labels.js';
import { Game } from '../../inspector/live/game.js';
import { inspectRewind } from '../../inspector/live/inspect-rewind.js';
import type { MatchInfo } from '../../inspector/remote/protocol.js';
import { inspectWorld } from '../../inspector/world/inspect-world.js';
import { describedWorld } from '../../inspector/world/layers.js';
import type { Looks } from '../../inspector/world/stored.js';
import { AXES, type WorldOptions } from '../../inspector/world/types.js';
import { keeping, type Source } from '../../recording/frame-view.js';
import { plotIn } from '../../recording/query/read-notes.js';
import { copyOfHistory, History } from '../../recording/recording.js';
import type { Rewind } from '../../rewind/api.js';
import { type Internals, internalsOf } from '../../rewind/internals.js';
import { type EditorOptions, TableEditor } from './editor.js';
import { EndedMatch } from './ended-matches.js';
import { fileTransferOf, type OpenMatch } from './file-transfer.js';
import { PACE } from './turns.js';

export interface MatchOptions extends EditorOptions {
  /** More columns for the list of matches. It is called only while someone is looking. */
  fields?: () => Readonly<Record<string, string | number | boolean>>;
  world?: WorldOptions;
}

const MAX_FIELDS = 16;
const MAX_FIELD_TEXT = 200;

const recordOf = (accepts: Rule[0], expected: string): Rule => [
  (value) => isRecord(value) && Object.values(value).every(accepts),
  `an object of ${expected}`,
];
const RULES: Record<keyof MatchOptions, Rule> = {
  fields: A_FUNCTION,
  world: [isRecord, 'an object'],
  entities: recordOf(isRecord, '{ create, remove } by path'),
  enums: recordOf((names) => Array.isArray(names) || isRecord(names), 'lists of names, or enums, by path'),
  hints: recordOf((hint) => typeof hint === 'string', 'strings by path'),
};
const WORLD_RULES: Record<keyof WorldOptions, Rule> = {
  axes: [(axes) => AXES.some((each) => each === axes), '"y-down", "z-up" or "y-up"'],
  layers: recordOf((layer) => Array.isArray(layer) || typeof layer === 'function', 'lists of shapes, or functions'),
};

/** A listed game. It subscribes to nothing, so it costs a tick nothing. */
export class Match {
  /** Set when it is removed while someone is looking at its past. */
  ended: EndedMatch | undefined;
  private readonly internals: Internals | undefined;
  private readonly looks: Looks | undefined;
  private readonly editor: TableEditor;
  private remembered: Source | undefined;

  constructor(
    readonly name: string,
    private readonly rewind: Rewind,
    private readonly options: MatchOptions = {},
  ) {
    this.internals = internalsOf(rewind, 'add');
    checkOptions('add()', options, RULES);
    checkOptions('world', options.world, WORLD_RULES);
    const { world, enums, hints } = options;
    const labels = new FieldLabels({ enums, hints });
    this.looks = (world ?? enums ?? hints) && { world: describedWorld(world), labels };
    this.editor = new TableEditor(options, labels);
  }

  info(): MatchInfo {
    const { name, internals } = this;
    const fields = this.fields();
    if (!internals) return { name, frame: -1, tickRate: 60, state: 'off', bytes: 0, maxBytes: 0, fields };
    const { mode, frame, isStopped, maxBytes } = internals.status();
    const { bytes, tickRate } = internals.history;
    const state = isStopped ? 'stopped' : mode === 'live' ? 'running' : 'paused';
    const newest = internals.newestView();
    const tickMs = newest && (plotIn(newest, 'updateTime') as number | undefined);
    return { name, frame, tickRate, state, tickMs, bytes, maxBytes, fields };
  }

  /** For one viewer. Undefined for a rewind that is not enabled. */
  open(readOnly: boolean): OpenMatch | undefined {
    const { rewind, internals, looks } = this;
    const inspector = inspectRewind(rewind, { moves: 'picture', readOnly, looks, ...PACE });
    if (!internals || !inspector) return undefined;
    const game = Game.of(rewind, internals);
    const world = inspectWorld(
      { source: () => internals.history.source, present: (frame) => game.present(frame) },
      looks?.world,
      readOnly ? { ...PACE, around: internals.withoutRunning } : PACE,
    );
    return { ...this.editor.extend(inspector, rewind), ...world, ...fileTransferOf(inspector) };
  }

  /** Holds on to the frames while a viewer is in the past, since a game may dispose of its rewind before it removes the match. */
  remember(isWanted: boolean): void {
    const history = this.internals?.history;
    if (!isWanted) this.remembered = undefined;
    else if (history && history.last >= 0)
      this.remembered = { ...keeping(history.source), bookmarks: history.bookmarks };
  }

  end(): EndedMatch | undefined {
    this.internals?.history.source.storeState?.();
    this.remember(true);
    const { remembered, internals } = this;
    if (!remembered || !internals) return undefined;
    const history = Object.assign(new History(() => remembered), { details: internals.history.details });
    return (this.ended = new EndedMatch(this.info(), copyOfHistory(history), this.looks));
  }

  private fields(): MatchInfo['fields'] {
    try {
      const entries = Object.entries(this.options.fields?.() ?? {}).slice(0, MAX_FIELDS);
      const textOf = (value: unknown): string => (typeof value === 'string' ? value : describe(value));
      return entries.map(([name, value]) => [name, textOf(value).slice(0, MAX_FIELD_TEXT)]);
    } catch (error) {
      return [['fields() threw', messageOf(error).slice(0, MAX_FIELD_TEXT)]];
    }
  }
}
