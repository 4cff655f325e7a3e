import MagicString from 'magic-string';
import { endOf, type Node, parentOf, startOf } from './syntax.js';

const WORD_CHARACTER = /[\p{ID_Continue}$\uDC00-\uDFFF]/u;

/** The only edit that the transform makes is to add text. Wrap a node after the nodes inside it. */
export class Insertions {
  /** By position: what follows the code before it, and what leads the code after it. */
  private readonly trailing = new Map<number, string>();
  private readonly leading = new Map<number, string>();

  constructor(private readonly code: string) {}

  append(position: number, text: string): void {
    if (text) this.trailing.set(position, (this.trailing.get(position) ?? '') + text);
  }

  wrap(node: Node, before: string, after: string): void {
    const start = startOf(node);
    this.leading.set(start, before + (this.leading.get(start) ?? ''));
    this.append(endOf(node), after);
  }

  /** Makes an expression an argument of a call. `open` ends where that argument starts. */
  call(node: Node, open: string, moreArguments: readonly string[] = []): void {
    if (node.type === 'SequenceExpression') this.wrap(node, '(', ')');
    this.wrap(node, open, `${moreArguments.map((text) => `,${text}`).join('')})`);
    if (startsConstructor(node)) this.wrap(node, '(', ')');
  }

  /** A statement that relied on a line break to end it could now run on into the next line, as `f()` does into `(x)`. */
  terminate(statement: Node): void {
    const end = endOf(statement);
    if (this.code[end - 1] !== ';' && this.trailing.has(end)) this.append(end, ';');
  }

  apply(): MagicString {
    const { code } = this;
    const text = new MagicString(code);
    for (const [position, inserted] of this.leading) {
      const space = WORD_CHARACTER.test(code[position - 1] ?? '') ? ' ' : '';
      const first = String.fromCodePoint(code.codePointAt(position)!);
      // As a replacement, the inserted call maps to the code that it wraps, so a stack names that line.
      text.update(position, position + first.length, space + inserted + first);
    }
    for (const [position, inserted] of this.trailing) text.appendLeft(position, inserted);
    return text;
  }
}

/** In `new f(x).y`, the call would be taken for the constructor's. */
function startsConstructor(node: Node): boolean {
  const parent = parentOf(node);
  if (parent.type === 'NewExpression') return parent.callee === node;
  const isHead =
    (parent.type === 'MemberExpression' && parent.object === node) ||
    (parent.type === 'TaggedTemplateExpression' && parent.tag === node);
  return isHead && startsConstructor(parent);
}
