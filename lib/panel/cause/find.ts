import type { Found, Status } from '../../inspector/types.js';
import type { Panel } from '../model.js';

export const ANY_NAN = 'any number became NaN';

export interface Search {
  condition: string;
  direction: 1 | -1;
  /** Searches from the oldest frame, or the newest, and not from the one shown. */
  isFromEnd?: boolean;
  /** Searches again for another condition, which a notice may offer. */
  retry?(condition: string): void;
}

/** Goes to the next frame where a condition becomes true, and selects what matched. For a NaN, it shows the first one's line. */
export async function findFrame(panel: Panel, status: Status, search: Search, signal: AbortSignal): Promise<void> {
  const { inspector } = panel;
  const { condition, direction, retry } = search;
  const isFromEnd = search.isFromEnd ?? (direction > 0 && status.frame >= status.last);
  const found =
    (isFromEnd ? null : await inspector.find({ condition, direction, frame: status.frame }, signal)) ??
    (await inspector.find({ condition, direction }, signal));
  if (!found)
    return panel.say({ tone: 'info', text: `No frame from ${status.first} to ${status.last} has ${condition}.` });
  const { frame, ofOneMember } = found;
  await panel.seek(frame);
  const path = await select(panel, found, signal);
  const text = `Frame ${frame}: ${condition}${path && !condition.startsWith(path) ? `, at ${path}` : ''}`;
  if (!ofOneMember || !retry) return panel.say({ tone: 'info', frame, text });
  const actions = [{ label: 'Ask it of one member', run: (): void => retry(ofOneMember) }];
  panel.say({ tone: 'info', frame, text: `${text}. Its parts matched different members.`, actions });
}

/** Returns the path that it selected. */
async function select(
  panel: Panel,
  { frame, path, isNaN, isAnyNaN }: Found,
  signal: AbortSignal,
): Promise<string | undefined> {
  if (path === undefined) return undefined;
  const cause = isNaN ? await panel.inspector.why({ path, frame }, signal) : null;
  const first = cause?.firstNaN;
  const selectsFirst = isAnyNaN && first?.frame === frame && (await panel.reveal(first.path, frame));
  if (!selectsFirst) await panel.reveal(path, frame);
  if (cause && panel.selected) {
    panel.explained = { anchor: panel.selected.anchor, cause };
    panel.set({ tab: 'state' });
  }
  return selectsFirst ? first.path : path;
}
