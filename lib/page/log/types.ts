// A page's log once it has been read.
import type { Fields, Header, Json, Line, LoggedError, RequestId, TargetName } from './format.js';

export interface LoggedRead {
  readonly source: string;
  /** How many reads of that source came before it in its turn. */
  readonly nth: number;
  /** As `pack` made it. */
  readonly value: Json;
}

interface AnyTurn {
  /** Its count among all the turns of the log, those that a rewind has set aside included. */
  readonly number: number;
  frame: number;
  readonly time: number;
  /** How many random numbers had been drawn before it. */
  readonly draws: number;
  /** Undefined where the log was cut before the turn's end. */
  check: number | undefined;
  readonly reads: LoggedRead[];
  readonly errors: LoggedError[];
  /** The game was rewound just before this turn. */
  readonly followsRewind: boolean;
}

export type TurnDetails =
  | { readonly kind: typeof Line.Frame; readonly timestamp: number; readonly lateTimer: number | undefined }
  | { readonly kind: typeof Line.Timer; readonly due: number }
  | { readonly kind: typeof Line.Event; readonly type: string; readonly target: TargetName; readonly fields: Fields }
  | {
      readonly kind: typeof Line.Answer;
      readonly request: RequestId;
      readonly stored: Json;
      readonly error: readonly [name: string, message: string] | undefined;
    }
  | { readonly kind: typeof Line.Unseen; readonly script: string | undefined };

export type Turn<Kind = TurnDetails['kind']> = AnyTurn & Extract<TurnDetails, { kind: Kind }>;

export interface PageLog {
  readonly header: Header;
  /** The run, without the turns that a rewind has set aside. The first stands for the page's scripts. */
  readonly turns: readonly Turn[];
  readonly frames: number;
  /** The first error of the last burst of errors. One that the game has caught counts only if no other came. */
  readonly crash: (LoggedError & { readonly frame: number; readonly turn: Turn }) | undefined;
  /** `title`, `build`, `label`, `edited` and `stopped`, where the log has them. */
  readonly facts: Readonly<Record<string, string | undefined>>;
  /** By an asset's name, and then by the measure. */
  readonly assets: ReadonlyMap<string, ReadonlyMap<string, number>>;
  /** Stored bodies and blobs, in base64 pieces. */
  readonly bytes: ReadonlyMap<number, readonly string[]>;
  /** Why the log ends before the run did, if it does. */
  readonly cut: string | undefined;
}
