import { at, box, type Pen } from '../../page/pen.js';
import { DT } from '../game/math.js';
import { MAX_HP, type State } from '../game/state.js';
import { VIEW } from '../game/surroundings.js';
import { drawGem, drawHeart, HEART_COLOR } from './pickups.js';

const TEXT = '#fff3e0';

export function drawHud(pen: Pen, { player, pickups, score, weather }: State): void {
  pen.font = '600 15px system-ui, sans-serif';
  pen.textBaseline = 'middle';
  box(pen, '#14112e90', 14, 14, 186, 34, 17);
  for (let heart = 0; heart < MAX_HP; heart++) {
    at(pen, 36 + heart * 23, 31, () => drawHeart(pen, heart < player.hp ? HEART_COLOR : '#4a4070'));
  }
  at(pen, 114, 31, () => drawGem(pen));
  pen.fillStyle = TEXT;
  pen.fillText(`${score.gems} / ${pickups.filter(({ kind }) => kind === 'gem').length}`, 129, 32);

  at(pen, VIEW.width - 154, 14, () => drawWindGauge(pen, weather.wind.value));
  if (score.wonAt !== null) {
    box(pen, '#14112ec0', VIEW.width / 2 - 130, 14, 260, 34, 17);
    pen.fillStyle = TEXT;
    pen.textAlign = 'center';
    pen.fillText(`Every gem in ${(score.wonAt * DT).toFixed(1)} seconds!`, VIEW.width / 2, 32);
  }
}

function drawWindGauge(pen: Pen, wind: number): void {
  box(pen, '#14112e90', 0, 0, 140, 34, 17);
  box(pen, '#4a4070', 64, 15, 60, 4, 2);
  box(pen, '#4de1e8', 94, 15, wind / 2, 4, 2);
  box(pen, TEXT, 93, 11, 2, 12, 1);
  pen.fillText('wind', 16, 18);
}
