/** A reason why some state is not rewound. */
export interface Cause {
  /** For programs: `cause` in a replay's `unchecked`. */
  readonly code: string;
  /** What it is, as a heading. */
  readonly what: string;
  readonly remedy: string;
  /** The rewriting lets the scan reach such state. */
  readonly isInCode?: true;
  /** It is a gap in one replay, and no state that a restore leaves behind. Only that replay's result tells of it. */
  readonly isOfReplay?: true;
}

/** One thing that is not rewound, such as a class's #private field or a variable, wherever it occurs. */
export interface Finding {
  readonly cause: Cause;
  /** Its name in the game's code. */
  readonly subject: string;
  /** How many objects or functions have it. */
  readonly count: number;
  /** A few of them. Empty for something that is in no root. */
  readonly paths: readonly string[];
}

const storeCause = (library: string, adapter: string): Cause => ({
  code: 'proxy',
  what: `${library}'s own records of its state`,
  remedy: `Use track${library} from tickback/adapters/${adapter}, so that computed values and views follow.`,
  isInCode: true,
});

export const CAUSES = {
  private: {
    code: 'private',
    what: '#private fields',
    remedy: 'Make each a plain field or a @tracked accessor, or bind() it.',
    isInCode: true,
  },
  variable: {
    code: 'closure',
    what: "Variables that the game's code changes outside the tracked state",
    remedy: 'Move each into a tracked object, or bind() it.',
    isInCode: true,
  },
  getter: {
    code: 'getter',
    what: 'Variables behind getters',
    remedy: 'Make each a plain field, or track() or bind() what the getter reads.',
    isInCode: true,
  },
  static: {
    code: 'static',
    what: 'Static fields',
    remedy: 'Make the class or function a root with track().',
    isInCode: true,
  },
  generator: {
    code: 'generator',
    what: 'Generators and iterators',
    remedy: 'Keep their position in a plain field, such as a step number.',
  },
  promise: {
    code: 'promise',
    what: 'Promises',
    remedy: 'What awaits them runs outside any frame, and again after a replay. Do that work in the update.',
  },
  weak: {
    code: 'weak',
    what: 'WeakMaps and WeakSets',
    remedy: 'Use a Map or a Set, or a field on each object.',
    isInCode: true,
  },
  host: {
    code: 'host',
    what: 'Values kept inside the browser or the engine',
    remedy: 'Use plain objects, or bind() a copy of what each holds.',
  },
  proxy: {
    code: 'proxy',
    what: "What other libraries' proxies keep behind their traps",
    remedy: 'For valtio, use trackValtio from tickback/adapters/valtio. Otherwise track the object behind the proxy.',
  },
  refused: {
    code: 'refused',
    what: 'Objects that refused to be restored',
    remedy: 'Freeze, seal or detach an object before it is first recorded, or do that to a copy.',
  },
  unrewritten: {
    code: 'unrewritten',
    what: 'Variables of code that could not be rewritten',
    remedy: 'Do without the eval or the with statement, or give the field a plain name.',
  },
  vue: storeCause('Vue', 'vue'),
  mobx: storeCause('Mobx', 'mobx'),
} satisfies Record<string, Cause>;
