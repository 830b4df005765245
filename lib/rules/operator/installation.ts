import type { Container } from 'kubernetes-types/core/v1';
import { imageTag } from '../../core/image';
import type { Manifest } from '../../core/manifest';
import { groupBy, isPlainObject, valueAt } from '../../core/objects';
import { parseVersion } from '../../core/version';
import { isOpen } from '../general/placeholders';
import type { ObjectIndex } from '../object-index';
import { matches, parseSelector, type Requirement } from './selector';

/** A TiDB Operator, as its Deployment shows it. */
export interface Installation {
  readonly deployment: Manifest;
  /** The path of its container in the Deployment. */
  readonly path: string;
  readonly image: string;
  /** The images that it gives to other pods. */
  readonly images: { readonly discovery: string; readonly backupManager: string };
  /** Undefined when the image's tag is not a version. */
  readonly version?: string;
  readonly features: Readonly<Record<string, boolean>>;
  readonly clusterWide: boolean;
  /** Which of the `cluster-permission-` flags are on. They matter only without `clusterWide`. */
  readonly permissions: readonly ('node' | 'pv' | 'sc')[];
  /** Undefined when it cannot be read. */
  readonly selector?: readonly Requirement[];
}

const GO_TRUE = /^(1|t|T|true|True|TRUE)$/;

/** The operators among a set of manifests, by their Deployments. Read it through `index.derive`. */
export function installations(index: ObjectIndex): ReadonlyMap<Manifest, Installation> {
  const found = new Map<Manifest, Installation>();
  for (const deployment of index.all('Deployment')) {
    const containers = containersOf(deployment);
    const at = containers.findIndex(isControllerManager);
    const container = containers[at];
    if (!container) continue;
    const words = wordsOf(container);
    const image = typeof container.image === 'string' ? container.image : '';
    const tag = imageTag(image);
    const gates = flagValues(words, 'features').flatMap((list) => list.split(',').map((gate) => gate.split('=')));
    const isOn = (flag: string, unset: string) => GO_TRUE.test(flagValues(words, flag, 'true').at(-1) ?? unset);
    found.set(deployment, {
      deployment,
      path: `spec.template.spec.containers[${at}]`,
      image,
      images: {
        discovery: flagValues(words, 'tidb-discovery-image').at(-1) ?? 'pingcap/tidb-operator:latest',
        backupManager: flagValues(words, 'tidb-backup-manager-image').at(-1) ?? 'pingcap/tidb-backup-manager:latest',
      },
      version: parseVersion(tag) && tag,
      features: Object.fromEntries(
        gates.flatMap(([name = '', on]) => (on === undefined ? [] : [[name.trim(), GO_TRUE.test(on.trim())]])),
      ),
      clusterWide: isOn('cluster-scoped', 'true'),
      permissions: (['node', 'pv', 'sc'] as const).filter((what) => isOn(`cluster-permission-${what}`, 'false')),
      selector: parseSelector(flagValues(words, 'selector').at(-1) ?? ''),
    });
  }
  return found;
}

/** Whether an operator is known to pick up a custom resource. */
export function sees({ deployment, clusterWide, selector }: Installation, { metadata }: Manifest): boolean {
  const inScope = clusterWide || deployment.metadata.namespace === metadata.namespace;
  return inScope && selector !== undefined && matches(selector, metadata.labels);
}

/** The one namespace that an operator watches, or `''` if it may watch any. */
const scopeOf = ({ clusterWide, deployment: { metadata } }: Installation): string =>
  clusterWide || isOpen(metadata.namespace) ? '' : (metadata.namespace ?? '');

function byScope(index: ObjectIndex) {
  const numbered = [...index.derive(installations).values()].map((operator, place) => ({ operator, place }));
  return groupBy(numbered, ({ operator }) => scopeOf(operator));
}

/** The operators whose scope may take in a namespace, in the set's order, found without a look at the others. */
export function operatorsNear(index: ObjectIndex, namespace: string | undefined): Installation[] {
  const all = index.derive(installations);
  if (all.size === 0 || !namespace || isOpen(namespace)) return [...all.values()];
  const near = ['', namespace].flatMap((scope) => index.derive(byScope).get(scope) ?? []);
  return near.sort((a, b) => a.place - b.place).map(({ operator }) => operator);
}

/** The operators that are known to pick up a custom resource. */
export const operatorsOf = (index: ObjectIndex, object: Manifest): Installation[] =>
  operatorsNear(index, object.metadata.namespace).filter((operator) => sees(operator, object));

export function runsTidbScheduler(deployment: Manifest): boolean {
  return containersOf(deployment).some((container) => programOf(container) === 'tidb-scheduler');
}

/** The same image also runs discovery, the scheduler and the webhook, so it only decides when no program is named. */
function isControllerManager(container: Container): boolean {
  const program = programOf(container);
  if (program !== undefined && !program.startsWith('-')) return program === 'tidb-controller-manager';
  return /(^|\/)tidb-operator(:v?1\.|@|:latest$|$)/.test(String(container.image));
}

function programOf(container: Container): string | undefined {
  const [first] = wordsOf(container);
  return first?.startsWith('-') ? first : first?.split('/').at(-1);
}

function containersOf(deployment: Manifest): Container[] {
  const containers = valueAt(deployment, ['spec', 'template', 'spec', 'containers']);
  return Array.isArray(containers) ? containers.map((c) => (isPlainObject(c) ? c : {}) as unknown as Container) : [];
}

function wordsOf({ command, args }: Container): string[] {
  return [command, args].flat().filter((word) => typeof word === 'string');
}

/** Go takes one dash or two, and a value after `=` or as the next word. A boolean flag by itself means `bare`. */
function flagValues(words: readonly string[], name: string, bare?: string): string[] {
  return words.flatMap((word, i) => {
    const [, flag, value] = /^--?([^=]+)(?:=(.*))?$/s.exec(word) ?? [];
    return flag === name ? [value ?? bare ?? words[i + 1] ?? ''] : [];
  });
}
