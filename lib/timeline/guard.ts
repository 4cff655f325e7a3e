/** How often the timeline has moved, the game has been edited, and `pause()` has been called. */
export interface Counts {
  moves: number;
  edits: number;
  pauses: number;
}

/** Taken before work that lets other code run, to learn afterwards whether the game is still as it was. */
export class Guard {
  private readonly before: Counts;

  constructor(private readonly now: Readonly<Counts>) {
    this.before = { ...now };
  }

  /** Any move or edit spoils it. The ticks of a live game do not. */
  get isSpoiled(): boolean {
    return this.sawMove || this.sawEdit;
  }

  get sawMove(): boolean {
    return this.now.moves !== this.before.moves;
  }

  get sawEdit(): boolean {
    return this.now.edits !== this.before.edits;
  }

  /** Also true for a pause of a game that was paused already. It moves nothing, but overrules a resume under way. */
  get sawPause(): boolean {
    return this.now.pauses !== this.before.pauses;
  }
}
