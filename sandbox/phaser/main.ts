import Phaser from 'phaser';
import { createRewind } from 'tickback';
import { trackPhaser } from 'tickback/adapters/phaser';
import { mountPanel } from 'tickback/panel';
import { makeRoomForPanel } from '../page/room.js';
import { VIEW } from './art.js';
import { Flight } from './flight.js';

const rewind = createRewind();

/** The game knows nothing of tickback: this is all that it takes. */
class RecordedFlight extends Flight {
  override create(): void {
    super.create();
    trackPhaser(rewind, 'flight', this);
  }
}

const game = new Phaser.Game({
  ...VIEW,
  type: Phaser.WEBGL,
  canvas: document.querySelector('canvas')!,
  backgroundColor: '#150f33',
  banner: false,
  audio: { noAudio: true },
  physics: { default: 'arcade' },
  scene: new RecordedFlight('flight'),
});
mountPanel(rewind);
makeRoomForPanel();
// The style sheet sizes the canvas, and Phaser needs that size to place the pointer.
game.events.once('ready', () => new ResizeObserver(() => game.scale.refresh()).observe(game.canvas));

// For trying things in the browser's console.
Object.assign(window, { rewind, game });
