import equal from 'fast-deep-equal';
import type { Panel } from '../model.js';
import { DOCKS, repair, type Settings, THEMES } from '../settings.js';

const CHOICES: Partial<Record<keyof Settings, readonly string[]>> = { dock: DOCKS, theme: THEMES };

/** A console line edits a copy of the settings. This applies that copy, or returns the reason why it cannot. */
export function takeSettings(panel: Panel, sent: Settings, returned: Partial<Settings> = sent): string | undefined {
  const names = (Object.keys(sent) as (keyof Settings)[]).filter((name) => !equal(returned[name], sent[name]));
  const repaired = repair({ ...returned });
  const wrong = names.find((name) => repaired[name] !== returned[name]);
  if (wrong) {
    const advice = CHOICES[wrong]
      ? `Use one of: ${CHOICES[wrong].join(', ')}.`
      : `It is ${JSON.stringify(sent[wrong])} now.`;
    return `panel.${wrong} cannot be ${JSON.stringify(returned[wrong])}. ${advice}`;
  }
  if (names.length > 0) panel.set(Object.fromEntries(names.map((name) => [name, returned[name]])));
  return undefined;
}
