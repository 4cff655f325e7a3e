import { page } from '../page.js';
import type { PageState } from '../state.js';

/**
 * Tells whether a turn has set the game up. A replay must not run such a turn: it would build a second game beside the
 * first, with its own canvas and listeners, and point the game's closures at that one. Create it just before the turn.
 */
export class SetUpCheck {
  private readonly canvases = count('canvas');
  private readonly subscriptions = page.subscriptions;
  private readonly nextId: number;
  /** Undefined for a turn that is no part of start-up. */
  private readonly elements: number | undefined;

  constructor(
    private readonly state: PageState,
    isInStartUp = false,
  ) {
    this.nextId = state.nextId;
    this.elements = isInStartUp ? count('*') : undefined;
  }

  /** As a part of start-up, the turn added or removed an element, added a listener, or started an interval. */
  get isStartUp(): boolean {
    return this.elements !== undefined && (page.subscriptions > this.subscriptions || count('*') !== this.elements);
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
