// The adapters' checks of versions, for a game that has called no adapter. Here a refusal is only a warning.
import * as ranges from '../../adapters/shared/ranges.js';
import { checkedIn, checkVersion, type FoundVersion, type VersionRange } from '../../adapters/shared/versions.js';
import { messageOf, warn } from '../base/errors.js';
import { rewrittenCode } from '../base/rewritten.js';
import type { Rewind } from '../rewind/api.js';

/** Their adapters restore them in their own way, which must find the library's variables as it left them. */
const LEFT_TO_ADAPTER = [ranges.VUE_VERSIONS, ranges.MOBX_VERSIONS, ranges.VALTIO_VERSIONS, ranges.PLANCK_VERSIONS];

export function rangeOf(packageName: string): VersionRange | undefined {
  return Object.values(ranges).find(({ packages }) => packages.test(packageName));
}

export class Versions {
  /** Those of `LEFT_TO_ADAPTER` whose adapter the game has called. */
  private adapted: VersionRange[] | undefined;
  private releaseCount = 0;

  constructor(private readonly rewind: Rewind) {}

  /** Returns false for an engine that lacks a part which the rules rely on. */
  check(range: VersionRange, find: () => FoundVersion): boolean {
    try {
      checkVersion(this.rewind, { ...range, adapter: 'Rewinding' }, find());
      return true;
    } catch (error) {
      const checked = checkedIn(this.rewind);
      if (!checked.get(range.engine)) warn(`${messageOf(error)} Until then, a seek may not restore ${range.engine}.`);
      checked.set(range.engine, true);
      return false;
    }
  }

  /** Checks the versions that have been read from the package.json of each engine. */
  checkReleases(): void {
    const { releases } = rewrittenCode()!;
    if (releases.size === this.releaseCount) return;
    this.releaseCount = releases.size;
    for (const [name, version] of releases) this.check(rangeOf(name)!, () => ({ version }));
  }

  /** Ask it before `checkReleases`. */
  isLeftToAdapter(packageName: string): boolean {
    this.adapted ??= LEFT_TO_ADAPTER.filter(({ engine }) => checkedIn(this.rewind).has(engine));
    return this.adapted.some(({ packages }) => packages.test(packageName));
  }
}
