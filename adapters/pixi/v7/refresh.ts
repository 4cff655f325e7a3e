import type { Fields } from '../../shared/caches.js';
import type { Container } from '../types.js';
import { isBitmapText, isDisplayObject, isGraphicsGeometry, isText, isTransform, isUniformGroup } from './rules.js';

/** Each holds the id of what a view last worked from. No id is -1. */
const SEEN_IDS = [
  ...['_transformID', '_textureID', '_transformTrimmedID', '_textureTrimmedID'],
  ...['batchTint', 'batchDirty', 'vertexDirty'],
];

/** Returns a function that has Pixi derive again all that it keeps about some restored objects. */
export function createRefresh(stage: Container): (objects: Iterable<object>) => void {
  // Taken from the stage, since the game may have its own copy of Pixi.
  const Bounds = Reflect.get(stage, '_bounds').constructor as new () => object;

  return (objects): void => {
    for (const object of objects as Iterable<Fields>) {
      if (isTransform(object)) call(object, 'onChange');
      else if (isGraphicsGeometry(object)) call(object, 'invalidate');
      else if (isUniformGroup(object)) call(object, 'update');
      else if ('_colorDirty' in object) object._colorDirty = true;
      else if (isDisplayObject(object) && !object._destroyed) {
        object._bounds ??= new Bounds();
        refreshView(object);
      }
    }
  };
}

function refreshView(view: Fields): void {
  (view._boundsID as number)++;
  for (const key of SEEN_IDS) if (key in view) view[key] = -1;
  if (isText(view)) refreshText(view);
  else if (isBitmapText(view)) Object.assign(view, { dirty: true, _textureCache: view._textureCache ?? {} });
  else if ('batches' in view) view.batches ??= [];
  else if ('tileTransform' in view) call(view, '_onTextureUpdate');
  else if ('_bufferUpdateIDs' in view) call(view, 'dispose');
  else if ('batchUvs' in view) refreshMesh(view);
  if (view.cacheAsBitmap) for (const isCached of [false, true]) view.cacheAsBitmap = isCached;
}

/** Destroying a Text destroys its canvas and its texture, so a revived one takes those of a new Text. */
function refreshText(text: Fields): void {
  text.dirty = true;
  if (text.canvas) return;
  let Text = text.constructor as new () => Fields;
  while ('updateText' in Object.getPrototypeOf(Text).prototype) Text = Object.getPrototypeOf(Text);
  const { canvas, context, _texture } = new Text();
  Object.assign(text, { canvas, context, _texture });
}

function refreshMesh(mesh: Fields): void {
  mesh.vertexData ??= new Float32Array(1);
  mesh.batchUvs = null;
  // A NineSlicePlane keeps its size in its vertices, which bounds are read from.
  if ('_refresh' in mesh) call(mesh, '_refresh');
}

function call(owner: Fields, method: string): void {
  (owner[method] as () => void)();
}
