// What a game may do that Pixi's adapter cannot rewind.
import { type Fields, hasKeys } from '../shared/caches.js';
import { atFirstSight } from '../shared/first-sight.js';

const isFilter = (value: object): boolean => hasKeys(value, 'glProgram', 'groups', 'apply');
const firstSettingsOf = atFirstSight(settingsOf);

/** Call it for each object that the history reaches, so that a later change can be told. */
export function noteSettings(value: Fields): void {
  if (isFilter(value)) firstSettingsOf(value);
}

/** Says what a restore has left as it was in this object, if that shows. */
export function describeUnrestored(value: Fields): string | undefined {
  if (value._isConnectedToTicker === true)
    return 'An AnimatedSprite plays on the shared ticker, even in a pause. Set its autoUpdate to false, and call its update() in yours.';
  const texture = Object.hasOwn(value, '_texture') ? (value._texture as Fields | null) : null;
  if (texture?.destroyed === true)
    return 'A restored object has a texture that was destroyed since, and cannot be drawn. Leave texture: true out of destroy().';
  const filters = value.pipe === 'filter' ? (value.filters as Fields[] | null) : null;
  if (filters?.some((filter) => isFilter(filter) && settingsOf(filter) !== firstSettingsOf(filter)))
    return "A filter's settings have changed, and are not rewound. Use rewind.bind for each setting that you change.";
  return undefined;
}

/** A filter with an `apply` of its own writes to its uniforms as it draws, so that kind goes by its setters alone. */
function settingsOf(filter: Fields): string {
  const classes: object[] = [];
  for (
    let type = Object.getPrototypeOf(filter);
    'apply' in Object.getPrototypeOf(type);
    type = Object.getPrototypeOf(type)
  )
    classes.push(type);
  const settings = classes
    .flatMap((type) => Object.entries(Object.getOwnPropertyDescriptors(type)))
    .flatMap(([key, { set }]) => (set && typeof filter[key] === 'number' ? [filter[key]] : []));
  const groups = Object.values(filter.groups as Record<string, { resources: Record<string, Fields> }>);
  const resources = classes.some((type) => Object.hasOwn(type, 'apply'))
    ? []
    : Object.values(groups.at(-1)?.resources ?? {});
  return JSON.stringify([filter.enabled, settings, resources.map((resource) => resource?.uniforms)]);
}
