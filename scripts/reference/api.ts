import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import * as ast from 'typescript/ast';
import { API, type Checker, ModuleKind, SymbolFlags, type Symbol as TsSymbol } from 'typescript/sync';

/** A name with its doc comment, as an editor shows it. */
export interface Documented {
  name: string;
  comment: string;
  /** The text of its `@default` tag. */
  defaultValue: string | undefined;
}

export interface Member extends Documented {
  /** The name of the type that declares it, which may be a base type. */
  owner: string;
  isRequired: boolean;
}

export interface Declared extends Documented {
  kind: 'value' | 'class' | 'type';
  /** The declaration file, from the package's folder. */
  file: string;
  /** Its public members, with those that it inherits. */
  members: Member[];
  /** The types that its declaration names, which users meet even if no entry point exports them. */
  mentions: Declared[];
}

export interface Entry {
  /** What users import, such as `inkproof/process`. */
  specifier: string;
  /** Its exports, and the matchers that it adds to vitest. */
  exports: Declared[];
}

/** Reads a built package's declaration files, since those are what a user's editor reads. */
export function readEntries(root: string): Entry[] {
  const manifest = readFileSync(join(root, 'package.json'), 'utf8');
  const { name, exports } = JSON.parse(manifest) as { name: string; exports: Record<string, string> };
  const modules = Object.entries(exports)
    .filter(([, target]) => target.endsWith('.js'))
    .map(([path, target]) => ({
      specifier: name + path.slice(1),
      file: join(root, target.replace(/js$/, 'd.ts')),
    }));
  const api = new API({ cwd: root });
  try {
    const files = modules.map(({ file }) => file);
    const program = api.createProgram(files, { module: ModuleKind.NodeNext, strict: true });
    const reader = new Reader(program.getProject().checker, root);
    const sources = program.getSourceFileNames().filter((file) => reader.isOwn(file));
    const matchers = sources.flatMap((file) => reader.matchersIn(program.getSourceFile(file)!));
    return modules.map(({ specifier, file }) => ({
      specifier,
      exports: [...reader.exportsOf(file), ...(specifier.endsWith('/vitest') ? matchers : [])],
    }));
  } finally {
    api.close();
  }
}

/** The given declarations, and all that they lead to. */
export function withMentioned(declarations: Declared[]): Declared[] {
  const all = new Set(declarations);
  for (const { mentions } of all) for (const mentioned of mentions) all.add(mentioned);
  return [...all];
}

class Reader {
  readonly #known = new Map<TsSymbol, Declared>();

  constructor(
    private readonly checker: Checker,
    private readonly root: string,
  ) {}

  isOwn(file: string): boolean {
    // TypeScript gives some paths in lower case, on a disk that ignores case.
    return file.toLowerCase().startsWith(join(this.root, 'dist/').toLowerCase());
  }

  exportsOf(file: string): Declared[] {
    const module = this.checker.getSymbolOfSourceFile(file)!;
    return this.checker.getExportsOfModule(module).flatMap((symbol) => this.#declared(symbol) ?? []);
  }

  matchersIn(node: ast.Node): Declared[] {
    if (!ast.isInterfaceDeclaration(node)) return childrenOf(node).flatMap((child) => this.matchersIn(child));
    const matchers = node.name.text === 'Matchers' ? node.members : [];
    return matchers.flatMap((matcher) => this.#declared(this.checker.getSymbolOfNode(matcher)!) ?? []);
  }

  #declared(named: TsSymbol): Declared | undefined {
    const symbol = named.flags & SymbolFlags.Alias ? this.checker.getAliasedSymbol(named) : named;
    if (this.#known.has(symbol)) return this.#known.get(symbol);
    const nodes = this.#ownNodesOf(symbol);
    if (!nodes[0] || symbol.flags & SymbolFlags.TypeParameter) return undefined;
    const isType = symbol.flags & (SymbolFlags.Interface | SymbolFlags.TypeAlias);
    const declared: Declared = {
      ...this.#documented(symbol),
      kind: symbol.flags & SymbolFlags.Class ? 'class' : isType ? 'type' : 'value',
      file: nodes[0].getSourceFile().fileName.slice(join(this.root, '/').length),
      members: this.#membersOf(symbol),
      mentions: [],
    };
    // It is known before its mentions are read, because types refer to each other.
    this.#known.set(symbol, declared);
    declared.mentions = nodes.flatMap((node) => this.#mentionedIn(node));
    return declared;
  }

  #membersOf(symbol: TsSymbol): Member[] {
    const { checker } = this;
    if (
      !(
        symbol.flags &
        (SymbolFlags.Interface | SymbolFlags.Class | SymbolFlags.TypeAlias | SymbolFlags.Variable)
      )
    )
      return [];
    const isVariable = symbol.flags & SymbolFlags.Variable;
    const type = isVariable ? checker.getTypeOfSymbol(symbol) : checker.getDeclaredTypeOfSymbol(symbol);
    return checker.getPropertiesOfType(type).flatMap((member) => {
      const [node] = this.#ownNodesOf(member);
      if (!node || isHidden(node)) return [];
      const source = this.#commented(member);
      const { name } = (this.#ownNodesOf(source)[0] ?? node).parent as { name?: ast.Node };
      return {
        ...this.#documented(source),
        owner: name?.getText() ?? symbol.name,
        isRequired: !(member.flags & SymbolFlags.Optional),
      };
    });
  }

  /** For a member with no comment, an editor shows the comment of the member that it overrides or implements. */
  #commented(member: TsSymbol): TsSymbol {
    const owner = this.#ownNodesOf(member)[0]?.parent;
    if (!owner || !ast.isClassDeclaration(owner) || member.getDocumentationComment(this.checker))
      return member;
    const [inherited] = (owner.heritageClauses ?? [])
      .flatMap(({ types }) => types.map((base) => this.checker.getTypeAtLocation(base)))
      .flatMap((base) => this.checker.getPropertyOfType(base, member.name) ?? []);
    return inherited ? this.#commented(inherited) : member;
  }

  #mentionedIn(node: ast.Node): Declared[] {
    if (isHidden(node)) return [];
    const name = typeNamedBy(node);
    const symbol = name && this.checker.getSymbolAtLocation(name);
    const mentioned = symbol && this.#declared(symbol);
    return [
      ...(mentioned ? [mentioned] : []),
      ...childrenOf(node).flatMap((child) => this.#mentionedIn(child)),
    ];
  }

  #documented(symbol: TsSymbol): Documented {
    return {
      name: symbol.name,
      comment: symbol.getDocumentationComment(this.checker),
      defaultValue: symbol
        .getJsDocTags(this.checker)
        .find((tag) => tag.name === 'default')
        ?.text?.trim(),
    };
  }

  #ownNodesOf(symbol: TsSymbol): ast.Node[] {
    return symbol.declarations.filter(({ path }) => this.isOwn(path)).map((handle) => handle.resolve()!);
  }
}

function typeNamedBy(node: ast.Node): ast.Node | undefined {
  if (ast.isTypeReferenceNode(node)) return node.typeName;
  if (ast.isExpressionWithTypeArguments(node)) return node.expression;
  return ast.isImportTypeNode(node) ? node.qualifier : undefined;
}

/** Whether this is a part of a type that users have no need of. No public class is meant to be constructed by them. */
function isHidden(node: ast.Node): boolean {
  const { PrivateKeyword, ProtectedKeyword, PrivateIdentifier, ComputedPropertyName } = ast.SyntaxKind;
  const marks: ast.SyntaxKind[] = [PrivateKeyword, ProtectedKeyword, PrivateIdentifier, ComputedPropertyName];
  return (
    ast.isConstructorDeclaration(node) ||
    childrenOf(node).some(({ kind }) => marks.includes(kind)) ||
    (node.jsDoc ?? []).some(({ tags }) => tags?.some(({ tagName }) => tagName.text === 'internal'))
  );
}

function childrenOf(node: ast.Node): ast.Node[] {
  const children: ast.Node[] = [];
  node.forEachChild((child) => void children.push(child));
  return children;
}
