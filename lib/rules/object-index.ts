import { isClusterScoped, type Manifest } from '../core/manifest';
import { groupBy } from '../core/objects';
import { type Kind, kindOf, type ObjectOf } from '../model/kinds';
import { read, type Reading } from './reading';

/**
 * A set of manifests with constant-time look-ups, so that a rule about two objects does not take quadratic time. The
 * objects that it gives out have the types that they claim, however malformed the input: see `read`.
 */
export class ObjectIndex {
  readonly objects: readonly Manifest[];
  /** Each of `objects`, with the manifest that it was read from. */
  readonly readings: readonly Reading[];
  private readonly byKind: Map<Kind | undefined, Manifest[]>;
  /** By kind, namespace and name. A kind is entered when it is first asked for. */
  private readonly byName = new Map<Kind, Map<string, Map<string, Manifest>>>();
  private readonly derived = new Map<unknown, unknown>();

  constructor(manifests: readonly Manifest[]) {
    this.readings = manifests.map(read);
    this.objects = this.readings.map(({ object }) => object);
    this.byKind = groupBy(this.objects, kindOf);
  }

  all<K extends Kind>(kind: K): readonly ObjectOf<K>[] {
    return (this.byKind.get(kind) ?? []) as ObjectOf<K>[];
  }

  get<K extends Kind>(kind: K, namespace: string | undefined, name: string | undefined): ObjectOf<K> | undefined {
    const scopes = this.byName.get(kind) ?? this.enter(kind);
    return scopes.get(scopeOf(kind, namespace))?.get(name ?? '') as ObjectOf<K> | undefined;
  }

  private enter(kind: Kind): Map<string, Map<string, Manifest>> {
    const scopes = new Map<string, Map<string, Manifest>>();
    for (const object of this.all(kind)) {
      const scope = scopeOf(kind, object.metadata.namespace);
      scopes.set(scope, (scopes.get(scope) ?? new Map<string, Manifest>()).set(object.metadata.name ?? '', object));
    }
    this.byName.set(kind, scopes);
    return scopes;
  }

  /** The result of `build`, worked out once for this set. Pass the same function each time. */
  derive<T>(build: (index: ObjectIndex) => T): T {
    if (!this.derived.has(build)) this.derived.set(build, build(this));
    return this.derived.get(build) as T;
  }
}

const scopeOf = (kind: Kind, namespace = ''): string => (isClusterScoped({ kind }) ? '' : namespace);
