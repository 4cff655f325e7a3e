import { hasStarted, page } from '../page.js';
import type { PageState } from '../state.js';

/**
 * Tells whether a turn has set the game up. A replay must not run such a turn: it would build a second game beside the
 * first, with its own canvas and listeners, and point the game's closures at that one. Create it just before the turn.
 */
export class SetUpCheck {
  private readonly canvases = count('canvas');
  private readonly subscriptions = page.subscriptions;
  private readonly nextId: number;
  /** Undefined once the game has started. */
  private readonly elements: number | undefined;

  constructor(private readonly state: PageState) {
    this.nextId = state.nextId;
    this.elements = hasStarted() ? undefined : count('*');
  }

  /** Before the game had started, the turn added an element or a listener, or started an interval. */
  get isStartUp(): boolean {
    return this.elements !== undefined && (page.subscriptions > this.subscriptions || count('*') > this.elements);
  }

  get addedCanvas(): boolean {
    return count('canvas') > this.canvases;
  }

  get requestedCallback(): boolean {
    return this.state.nextId > this.nextId;
  }
}

function count(tag: string): number {
  return document.getElementsByTagName(tag).length;
}
