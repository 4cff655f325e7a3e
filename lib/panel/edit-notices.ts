// What the foot of the panel says about changes that no frame holds yet.
import type { GameStatus, Status } from '../inspector/types.js';
import type { Notice, ViewProps } from './model.js';
import { switchTo } from './timeline/branch-actions.js';

/** Names the button that keeps the edits, which depends on where the game stands and on whose picture moves. */
function adviceOnEdits({ moves, last }: Status, { frame }: GameStatus): string {
  if (moves === 'picture') return `The game has edits at frame ${frame}. Resume game keeps them.`;
  const keeper =
    frame < last ? 'Continue from here keeps them. Any other move' : 'Back to live keeps them. Moving to another frame';
  return `This frame has edits. ${keeper} sets them aside.`;
}

export function editNotices({ panel, status }: ViewProps): Notice[] {
  const { game } = status;
  if (!game) return [];
  const notices: Notice[] = [];
  const offered = (label: string, run: () => void): Notice['actions'] => (game.readOnly ? [] : [{ label, run }]);
  if (game.unrecorded === 'replay') {
    const text = 'The game shows what the replay made. Continuing keeps it, and moving to another frame drops it.';
    notices.push({ tone: 'info', text });
  } else if (game.unrecorded) {
    const discard = (): void => void panel.attempt((inspector) => inspector.restoreGame({ frame: game.frame }));
    notices.push({ tone: 'info', text: adviceOnEdits(status, game), actions: offered('Discard edits', discard) });
  }
  const aside = game.branches.filter(({ kind }) => kind === 'edits').at(-1);
  if (aside && aside.id > panel.dismissedEdits) {
    notices.push({
      tone: 'info',
      text: `The edits at frame ${aside.to} were set aside, and are not in the game.`,
      actions: offered('Bring them back', () => switchTo(panel, aside)),
      onDismiss(): void {
        panel.dismissedEdits = aside.id;
        panel.changed();
      },
    });
  }
  return notices;
}
