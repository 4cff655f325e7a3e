/** What both Pixi 7 and Pixi 8 call a Container. */
export interface Container {
  children: Container[];
  getBounds(): object;
}

/** How to rewind one major version of Pixi. Pixi 8 is a rewrite, so the two share no private parts. */
export interface PixiRules {
  readonly isCache: (owner: object, key: PropertyKey) => boolean;
  readonly isResource: (value: object) => boolean;
  /** Whether an object needs these rules, wherever the game keeps it. */
  readonly isPixis: (value: object) => boolean;
  /** Whether what this hides from the recorder is Pixi's own, which no game depends on: a counter of ids, say. */
  readonly isHarmless: (holder: object) => boolean;
  /** Has Pixi derive again all that it keeps about some restored objects. */
  readonly refresh: (objects: Iterable<object>) => void;
  /** Leaves these containers as ready to be measured as a render would. */
  readonly standInForRender: (containers: readonly Container[]) => void;
}
