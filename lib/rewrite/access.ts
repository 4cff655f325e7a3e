// Writes the functions through which the scan reads and sets variables. `base/rewritten.ts` has their types.
import type { Scope } from 'eslint-scope';
import type * as ES from 'estree';
import type { Origins } from './origins.js';
import { HOOKS, SCOPE_PREFIX } from './runtime/hooks.js';
import { bodyOf, type Kept, type Scopes } from './scopes.js';
import { contains, type Node, quote } from './syntax.js';

export class AccessWriter {
  private readonly constants = new Map<Scope, string>();

  constructor(
    private readonly scopes: Scopes,
    private readonly origins: Origins,
  ) {}

  /** What goes at the start of a scope's body. */
  prologue(scope: Scope): string {
    const kept = this.scopes.kept.get(scope);
    if (!kept) return '';
    if (this.scopes.isOfFile(scope)) return this.reports(kept.filter(({ isLate }) => !isLate));
    const constant = `${SCOPE_PREFIX}${this.constants.size}`;
    this.constants.set(scope, constant);
    return `const ${constant}=${this.scopeAccess(scope, kept, bodyOf(scope)!)};`;
  }

  /** What goes at the end of the file. */
  epilogue(): string {
    return this.reports(this.scopes.kept.get(this.scopes.top)?.filter(({ isLate }) => isLate) ?? []);
  }

  /** An expression for a scope, to stand beside the code that uses it. */
  scopeFor(scope: Scope | undefined, code: Node): string | undefined {
    if (!scope) return undefined;
    const constant = this.constants.get(scope);
    if (constant && contains(bodyOf(scope)!, code)) return constant;
    // A loop's head, a list of parameters or a `switch` has no place for the constant, so each use gets its own access.
    const isClass = code.type.startsWith('Class');
    const isUsed = ({ uses, declaration }: Kept): boolean =>
      (declaration !== undefined || !isClass) && uses.some((use) => contains(code, use));
    return this.scopeAccess(scope, this.scopes.kept.get(scope)!.filter(isUsed), code);
  }

  /** Undefined for a class that has nothing to tell. */
  classAccess(type: ES.Class, identifier: Node | undefined): string | undefined {
    const fields = type.body.body.filter(
      (member): member is ES.PropertyDefinition & { key: ES.PrivateIdentifier } =>
        member.type === 'PropertyDefinition' && member.key.type === 'PrivateIdentifier',
    );
    const list = (isStatic: boolean, owner: string): string[] =>
      fields
        .filter((field) => field.static === isStatic)
        .map(({ key }) => {
          const name = this.origins.of(key).name?.replace(/^#/, '') ?? key.name;
          return variableAccess(`#${name}`, `${owner}.#${key.name}`, true);
        });
    const [own, statics] = [list(false, 'o'), list(true, 'this')];
    const brand = fields.find((field) => !field.static)?.key.name;
    const name = identifier && this.origins.of(identifier).name;
    const parts = [
      own.length > 0 && `fields:o=>#${brand} in o&&[${own}]`,
      statics.length > 0 && `statics:()=>[${statics}]`,
      name && `name:${quote(name)}`,
    ].filter(Boolean);
    return parts.length > 0 ? `{${parts}}` : undefined;
  }

  private scopeAccess(scope: Scope, kept: readonly Kept[], code: Node): string {
    const outer = this.scopeFor(this.scopes.outerOf(scope), code) ?? '';
    return `()=>[${[outer, ...kept.map((variable) => this.accessTo(variable))]}]`;
  }

  /** A bundle reports each variable under the file that it came from. */
  private reports(kept: readonly Kept[]): string {
    const byFile = new Map<string, string[]>();
    for (const variable of kept) {
      const file = variable.declaration ? this.origins.of(variable.declaration).file : this.origins.unmappedFile;
      if (!byFile.has(file)) byFile.set(file, []);
      byFile.get(file)!.push(this.accessTo(variable));
    }
    return Array.from(byFile, ([file, list]) => report(file, [`variables:()=>[${list}]`])).join('');
  }

  private accessTo({ name, declaration, hasSetter }: Kept): string {
    const shown = declaration && this.origins.map ? this.origins.of(declaration).name : undefined;
    return variableAccess(shown ?? name, name, hasSetter);
  }
}

/** The statement that gives the runtime a `FileReport`. */
export function report(file: string, fields: readonly string[]): string {
  return `${HOOKS}.file({${[`file:${quote(file)}`, ...fields]}});`;
}

export function variableAccess(name: string, source: string, hasSetter: boolean): string {
  const value = source === 'v' ? 'w' : 'v';
  return `[${quote(name)},()=>${source}${hasSetter ? `,${value}=>${source}=${value}` : ''}]`;
}
