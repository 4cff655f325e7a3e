// Vertices, pixels and matrices that are left out of the history to keep it cheap, and that a game may change after all.
import type { Fields } from '../shared/caches.js';
import { atFirstSight } from '../shared/first-sight.js';
import { hasDerivedMatrix, hasRecordedPixels, hasStaticVertices } from './rules.js';
import type { Object3D, Texture } from './types.js';

/** Of a buffer, or of a texture's pixels. */
const firstVersionOf = atFirstSight((owner) => ((owner.source ?? owner) as Fields).version as number);

/** Call it for each object that the history reaches, so that a later change can be told. */
export function noteVersion(value: Fields): void {
  if (hasStaticVertices(value) || isPaintedByGame(value)) firstVersionOf(value);
}

/** Says what a restore has left as it was in this object, if the game has changed that since it was first recorded. */
export function describeUnrestored(value: Fields): string | undefined {
  if (value.isMesh || value.isLine || value.isPoints) return describeVertices(value as Object3D);
  // A texture's first upload is no change.
  if (isPaintedByGame(value) && value.source.version > Math.max(1, firstVersionOf(value)))
    return `The pixels of the texture${quoted(value.name)} have changed, and are not rewound. Paint them from your state in an afterRestore.`;
  return undefined;
}

function describeVertices(mesh: Object3D): string | undefined {
  const { attributes, index } = mesh.geometry as { attributes: Record<string, Fields>; index: Fields | null };
  const changed = Object.entries({ ...attributes, index }).find(([, attribute]) => {
    const buffer = (attribute?.data ?? attribute) as Fields | null;
    return buffer && hasStaticVertices(buffer) && buffer.version !== firstVersionOf(buffer);
  });
  return (
    changed &&
    `The ${changed[0]} attribute of the ${labelOf(mesh)} has changed, and is not rewound. Call its setUsage(THREE.DynamicDrawUsage) before it is first recorded.`
  );
}

/** Says so if the game has begun to set this object's matrix by hand, which a restore would overwrite. */
export function describeHandSetMatrix(object: Object3D): string | undefined {
  if (object.matrixAutoUpdate || !hasDerivedMatrix(object)) return undefined;
  const actual = object.matrix.clone();
  object.updateMatrix();
  if (object.matrix.equals(actual)) return undefined;
  object.matrix.copy(actual);
  return `The matrix of the ${labelOf(object)} does not follow its position, rotation and scale, and is not rewound. Set matrixAutoUpdate = false before it is first recorded.`;
}

function isPaintedByGame(value: Fields): value is Texture {
  return ('isCanvasTexture' in value || 'isDataTexture' in value) && !hasRecordedPixels(value);
}

function labelOf({ type, name }: Object3D): string {
  return type + quoted(name);
}

function quoted(name: unknown): string {
  return name ? ` ${JSON.stringify(name)}` : '';
}
