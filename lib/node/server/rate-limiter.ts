import { realNow } from '../../base/host.js';

const MESSAGES_A_SECOND = 500;
const BURST = 1000;
/** A long message counts as one more message for each of these bytes. */
const BYTES_A_MESSAGE = 2048;

/** How fast one viewer may send. */
export class RateLimiter {
  private left = BURST;
  private since = realNow();

  /** Refused messages count too, so a viewer that does not slow down ends in a `flood`. */
  spend(bytes: number): 'within' | 'over' | 'flood' {
    const now = realNow();
    this.left = Math.min(BURST, this.left + ((now - this.since) / 1000) * MESSAGES_A_SECOND);
    this.since = now;
    this.left -= 1 + bytes / BYTES_A_MESSAGE;
    return this.left >= 0 ? 'within' : this.left > -BURST ? 'over' : 'flood';
  }
}
