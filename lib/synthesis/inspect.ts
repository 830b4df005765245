import type { ApiObject, Chart } from 'cdk8s';
import type { IConstruct } from 'constructs';
import type { Manifest } from '../core/manifest';
import { checkChanges, checkManifests } from '../rules/engine';
import type { Facts } from '../rules/facts';
import type { Finding } from '../rules/finding';
import { factsOf } from './facts';
import { isDisposable } from './keep';
import { objectsIn, render } from './render';
import { appState } from './state';

/** A finding at synthesis. */
export interface ConstructFinding extends Finding {
  /** The construct that made the object. For an object that is gone, its kind and name. */
  readonly constructPath: string;
}

export interface Inspection {
  /** Every object of the app, after overrides and JSON patches, in tree order. */
  readonly objects: ReadonlyMap<ApiObject, Manifest>;
  readonly findings: readonly ConstructFinding[];
}

/** Sets of earlier manifests. Synthesis also checks the change from all of them together to the app's objects. */
export const baselinesOf = appState<(readonly Manifest[])[]>('baselines', () => []);

/** Renders every object of an app, and runs the rules on the result. */
export function inspect(app: IConstruct): Inspection {
  const objects = render(app);
  const makers = new Map<Manifest, ApiObject>();
  for (const [maker, manifest] of objects) for (const [object] of objectsIn(manifest)) makers.set(object, maker);

  const manifests = [...makers.keys()];
  const facts = (manifest: Manifest): Facts => {
    const maker = makers.get(manifest) ?? app;
    return { ...factsOf(maker), synthesized: true, disposable: isDisposable(maker) };
  };
  const earlier = baselinesOf(app).flat();
  const changes = earlier.length > 0 ? checkChanges(earlier, manifests, facts) : [];
  const findings = [...checkManifests(manifests, facts), ...changes].map(({ object, finding }) => {
    const maker = makers.get(object);
    return { ...finding, constructPath: maker ? shownPath(maker) : `${finding.kind} ${finding.name}` };
  });
  return { objects, findings };
}

/**
 * The errors that a chart's own `toJson` has brought into the objects that were inspected. Both versions are checked
 * without the other charts, or the time would grow with the square of their number.
 */
export function errorsAddedBy(chart: Chart, written: readonly unknown[], { objects }: Inspection): ConstructFinding[] {
  const errorsIn = (documents: readonly unknown[]): Finding[] => {
    const manifests = documents.flatMap((document) => objectsIn(document).map(([object]) => object));
    const results = checkManifests(manifests, { ...factsOf(chart), synthesized: true });
    return results.flatMap(({ finding }) => (finding.severity === 'error' ? finding : []));
  };
  const errors = errorsIn(Object.values(written));
  if (errors.length === 0) return [];
  const keyOf = ({ rule, kind, path, message }: Finding): string => [rule, kind, path, message].join('\n');
  const known = new Set(errorsIn(chart.node.findAll().map((one) => objects.get(one as ApiObject))).map(keyOf));
  return errors.flatMap((error) => (known.has(keyOf(error)) ? [] : { ...error, constructPath: chart.node.path }));
}

/** A construct's main object goes by the construct's path, which is the one that the user wrote. */
function shownPath(object: ApiObject): string {
  const parent = object.node.scope;
  return parent?.node.defaultChild === object ? parent.node.path : object.node.path;
}
