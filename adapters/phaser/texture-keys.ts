import type { Game } from './types.js';

const UUID = /^[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}$/;

export function isGeneratedKey(key: unknown): key is string {
  return typeof key === 'string' && UUID.test(key);
}

/**
 * Phaser names the texture of a Text or a RenderTexture by Math.random, so after a rewind it comes to the same names again.
 * This lets the new texture take the name. The old one is held by its owner, which never looks it up.
 */
export function allowRepeatedKeys({ textures }: Game): void {
  for (const method of ['checkKey', 'addDynamicTexture'] as const) {
    const original = textures[method];
    textures[method] = (key, ...rest): unknown => {
      if (isGeneratedKey(key)) textures.removeKey(key);
      return original.call(textures, key, ...rest);
    };
  }
}
