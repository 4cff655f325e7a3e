import type { PageLog } from '../log/types.js';
import type { Verdict } from './verdict.js';

const BROWSERS = {
  Firefox: /Firefox\/(\d+)/,
  Edge: /Edg\/(\d+)/,
  Chrome: /Chrome\/(\d+)/,
  Safari: /Version\/(\d+).*Safari/,
};

/** Names what differs between this page and the one that was recorded. Create it before the recorder's hooks are in place. */
export class Differences {
  private readonly isSameBrowser: boolean;
  private readonly loaded = new Set<string>();
  private readonly otherScripts: string[] = [];
  private build: string | undefined;

  constructor(
    private readonly log: PageLog,
    private readonly verdict: Verdict,
  ) {
    const { userAgent, pixelRatio, timeZone } = log.header;
    const note = (what: string, recorded: unknown, here: unknown): boolean => {
      if (recorded !== here)
        verdict.warn(`It was recorded ${what} ${String(recorded)}, and runs ${what} ${String(here)}.`);
      return recorded === here;
    };
    this.isSameBrowser = note('in', browserOf(userAgent), browserOf(navigator.userAgent));
    note('at the pixel ratio', Number(pixelRatio.toFixed(2)), Number(devicePixelRatio.toFixed(2)));
    note('in the time zone', timeZone, Intl.DateTimeFormat().resolvedOptions().timeZone);
  }

  noticeBuild(build: string): void {
    this.build = build;
  }

  noticeAsset(name: string, measure: string, value: number): void {
    const logged = this.log.assets.get(name);
    if (measure === 'failure') return void (logged && !logged.has(measure) && this.verdict.missing(name));
    this.loaded.add(name);
    if (!logged && measure === 'script size') this.otherScripts.push(name);
    // Two browsers decode a picture differently.
    if ((logged?.get(measure) ?? value) !== value && (measure !== 'pixels' || this.isSameBrowser))
      this.verdict.warn(`${name} has changed since the recording.`);
  }

  /** Call it once the page's scripts have run. */
  checkGame(): void {
    const { assets, facts } = this.log;
    if (
      facts.title === undefined ||
      facts.title === document.title ||
      [...assets.keys()].some((name) => this.loaded.has(name))
    )
      return;
    const message = `The recording is of another game: its page is titled "${facts.title}" and this one "${document.title}", and they share no file. Use the page that was recorded.`;
    this.verdict.refuse('OTHER_GAME', message);
  }

  /** Call it at the end. */
  checkBuild(): void {
    const { build: recorded } = this.log.facts;
    const [other] = this.otherScripts;
    const gone = [...this.log.assets].find(([name, measures]) => measures.has('script size') && !this.loaded.has(name));
    if (recorded !== undefined && recorded !== this.build)
      this.verdict.warn(
        `It was recorded on the build ${recorded}, and runs on ${this.build ? `the build ${this.build}` : 'one with no name'}.`,
      );
    else if (other && gone)
      this.verdict.warn(`This is another build: the page loads ${other}, and the recording loaded ${gone[0]}.`);
  }
}

function browserOf(userAgent: string): string {
  for (const [name, pattern] of Object.entries(BROWSERS)) {
    const version = pattern.exec(userAgent)?.[1];
    if (version) return `${name} ${version}`;
  }
  return 'an unknown browser';
}
