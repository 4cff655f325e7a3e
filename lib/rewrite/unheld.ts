// Many a game starts with `new Game();`, and only its listeners then hold that object. This gives it a place in its file.
import type * as ES from 'estree';
import { report } from './access.js';
import type { Insertions } from './insertions.js';
import { isDependency, type Origins } from './origins.js';
import { HOOKS } from './runtime/hooks.js';
import { isCallee, type Node, parentOf, quote } from './syntax.js';

export class Unheld {
  private readonly reports = new Set<string>();

  constructor(
    private readonly insertions: Insertions,
    private readonly origins: Origins,
  ) {}

  /** The latest object of each such class is shown as the variable `new Game`. */
  note(node: ES.NewExpression): void {
    if (node.callee.type !== 'Identifier' || !isDiscarded(node)) return;
    const { file, name = node.callee.name } = this.origins.of(node.callee);
    if (isDependency(file) || name in globalThis) return;
    const key = quote(`${file} ${name}`);
    const access = `[${quote(`new ${name}`)},()=>${HOOKS}.held(${key}),v=>${HOOKS}.hold(v,${key})]`;
    this.reports.add(report(file, [`variables:()=>[${access}]`]));
    this.insertions.call(node, `${HOOKS}.hold(`, [key]);
  }

  /** What goes at the start of the file. */
  prologue(): string {
    return [...this.reports].join('');
  }
}

/** As in `new Game();` and `new Game().start();`. */
function isDiscarded(node: Node): boolean {
  const parent = parentOf(node);
  const isReceiver = parent.type === 'MemberExpression' && parent.object === node && isCallee(parent);
  return (isReceiver ? parentOf(parentOf(parent)) : parent).type === 'ExpressionStatement';
}
