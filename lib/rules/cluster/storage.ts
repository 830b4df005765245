import { show } from '../../core/errors';
import type { Manifest } from '../../core/manifest';
import { parseQuantity } from '../../core/quantity';
import { isSlip, nearest } from '../../core/suggest';
import { hasToken } from '../../core/tokens';
import { allClaimsOf, type Claim, claimOf, isDefaultClass } from '../../model/claims';
import type { Stateful } from '../../model/cluster';
import { MEMBER_KINDS } from '../../model/components';
import type { ObjectOf } from '../../model/kinds';
import type { ObjectIndex } from '../object-index';
import { at, onePerPath, some } from '../report';
import { type Context, defineRule, type Report } from '../rule';
import { operatorDocs, operatorIssue, operatorSource } from '../sources';
import { IGNORED_CAUSE, IGNORED_SOURCES } from './validation';

const STORAGE_KINDS = [...MEMBER_KINDS, 'TidbMonitor'] as const;
const VOLUME_PHASES = operatorSource('pkg/manager/volumes/phase.go');
const GIB = 2 ** 30;

export const storageSizeMissing = defineRule({
  id: 'storage-size-missing',
  severity: 'error',
  summary: 'A component that needs a volume is given no size for it.',
  cause: `${IGNORED_CAUSE} For the dashboard and NG monitoring, it is the claim that cannot be made.`,
  fix: 'give a size, such as "100Gi".',
  sources: IGNORED_SOURCES,
  kinds: STORAGE_KINDS,
  *check(object) {
    const consequence = `so the operator never runs this ${object.kind}.`;
    for (const { sizePath, size } of allClaimsOf(object)) {
      if (size === undefined || size === '') yield at(sizePath, `is not set, ${consequence}`);
      else if ((parseQuantity(size) ?? 1) <= 0)
        yield at(sizePath, `is ${show(size)}, so Kubernetes refuses the claims.`);
    }
    // The operator has a default for it, but its validation comes first.
    const master = object.kind === 'DMCluster' ? object.spec.master : undefined;
    if (master && master.replicas !== 0 && !master.storageSize) {
      yield at('spec.master.storageSize', `is not set, ${consequence}`);
    }
    if (object.kind === 'TidbCluster' && object.spec.tiflash?.storageClaims.length === 0) {
      yield at('spec.tiflash.storageClaims', `is empty, ${consequence}`, { fix: 'give at least one claim.' });
    }
  },
});

export const storageNotWholeGib = defineRule({
  id: 'storage-not-whole-gib',
  severity: 'warning',
  summary: 'A volume size is not a whole number of GiB.',
  cause:
    'Cloud disks are rounded up to whole GiB. The operator compares the request with the real capacity, takes the ' +
    'difference for a shrink, and refuses to modify the volume.',
  fix: 'use whole Gi.',
  sources: [VOLUME_PHASES, operatorIssue(5651)],
  kinds: ['TidbCluster', 'DMCluster'],
  *check(object) {
    for (const { sizePath, size } of allClaimsOf(object)) {
      const bytes = parseQuantity(size);
      if (bytes === undefined || bytes % GIB === 0) continue;
      const rest = `is ${show(size)}, which a cloud disk rounds up, and the operator then sees a shrink.`;
      const fix = `write "${bytes > 0 && bytes < 2 ** 20 ? Math.ceil(bytes) : Math.max(1, Math.ceil(bytes / GIB))}Gi".`;
      yield at(sizePath, rest, { fix });
    }
  },
});

function classesOf(index: ObjectIndex): { names: string[]; byDefault?: ObjectOf<'StorageClass'> } {
  const all = index.all('StorageClass');
  return {
    // Enough to find a slip in, and few enough to keep the search short.
    names: all.slice(0, 50).map(({ metadata }) => metadata.name ?? ''),
    byDefault: all.find(isDefaultClass),
  };
}

function missingClass({ classPath, className }: Claim, { index, facts }: Context): Report[] {
  const { names, byDefault } = index.derive(classesOf);
  if (className === undefined) {
    const rest = 'is not set, and the Kubernetes cluster has no default class, so the pods stay Pending.';
    return facts.hasDefaultStorageClass === false && !byDefault ? [at(classPath, rest)] : [];
  }
  const known = [...names, ...Object.keys(facts.storageClasses ?? {})];
  if (known.includes(className) || hasToken(className) || index.get('StorageClass', undefined, className)) return [];
  // `gp2` and `gp3` are both real.
  const guess = className.length > 4 ? nearest(className, known) : undefined;
  const fix = isSlip(className, guess) ? `did you mean "${guess}"?` : undefined;
  if (facts.live?.listsClasses && className !== '') {
    const rest = `is ${show(className)}, which the Kubernetes cluster does not have, so no volume is made.`;
    return [
      at(classPath, rest, { fix: fix ?? (known[0] && `create it, or use a class that exists: ${some(known)}.`) }),
    ];
  }
  if (fix === undefined) return [];
  const rest = `is ${show(className)}, which is not known to exist. If it does not, the pods stay Pending.`;
  return [at(classPath, rest, { severity: 'warning', fix })];
}

export const storageClassMissing = defineRule({
  id: 'storage-class-missing',
  severity: 'error',
  summary: 'A claim has no storage class, one that the Kubernetes cluster lacks, or what looks like a misspelt one.',
  cause:
    'The claim stays Pending, and correcting the manifest is not enough: the claim must be deleted too. A name that ' +
    'is close to that of a known class is a warning, since it may exist, unless `diff --live` sees that it does not.',
  fix: 'name a class that exists.',
  sources: [operatorDocs('deploy-failures'), operatorDocs('deploy-on-aws-eks')],
  kinds: [...STORAGE_KINDS, 'PersistentVolumeClaim'],
  check(object, context) {
    if (object.kind !== 'PersistentVolumeClaim')
      return onePerPath(allClaimsOf(object as Stateful).flatMap((claim) => missingClass(claim, context)));
    const claim = claimOf(object);
    if (!context.facts.live || !claim.className) return [];
    // A volume that was made by hand binds by the class's name alone.
    return missingClass(claim, context).map((report): Report => ({ ...report, severity: 'warning' }));
  },
});

/** Their volumes are folders or whole disks of a node, which cannot grow. */
const LOCAL_PROVISIONERS = /^(kubernetes\.io\/no-provisioner|rancher\.io\/local-path|openebs\.io\/local)$/;

const NETWORK_FILES = /nfs|cephfs|\befs\b|azure-file|^file\.csi|filestore/;

export function isExpandable({ allowVolumeExpansion, provisioner }: Manifest): boolean {
  return allowVolumeExpansion === true && !LOCAL_PROVISIONERS.test(String(provisioner));
}

/** Whether volumes of a class can be expanded. Undefined where that is not known. */
export function canGrow(className: string | undefined, { index, facts }: Context): boolean | undefined {
  if (className === undefined) return undefined;
  const defined = index.get('StorageClass', undefined, className);
  return defined ? isExpandable(defined) : facts.storageClasses?.[className]?.expandable;
}

function unfitClass({ classPath, className }: Claim, { index, facts }: Context): Report[] {
  const defined =
    className === undefined ? index.derive(classesOf).byDefault : index.get('StorageClass', '', className);
  const known = className === undefined ? undefined : facts.storageClasses?.[className];
  const bindsEarly = defined
    ? defined.volumeBindingMode !== 'WaitForFirstConsumer' && !hasToken(defined.volumeBindingMode)
    : known?.waitsForFirstConsumer === false;
  const fixedSize = defined && !defined.allowVolumeExpansion && !LOCAL_PROVISIONERS.test(defined.provisioner);
  const faults = [
    ...(bindsEarly ? ['binds volumes before their pods are placed, perhaps in a zone where they cannot run'] : []),
    ...(NETWORK_FILES.test(defined?.provisioner ?? '') && /^spec\.(pd|tikv|tiflash)\./.test(classPath)
      ? ['is a network file system, on which writes are slow enough to cost leaders and time out']
      : []),
    ...(fixedSize ? ['does not let volumes grow'] : []),
  ];
  const name = show(className ?? defined?.metadata.name);
  return faults.length > 0 ? [at(classPath, `leads to the class ${name}, which ${faults.join(', and ')}.`)] : [];
}

export const storageClassUnfit = defineRule({
  id: 'storage-class-unfit',
  severity: 'warning',
  summary: 'A storage class binds volumes at once, cannot expand them, or is a network file system.',
  cause:
    'A volume that is bound before its pod is placed can land in a zone that the pod may not use. Without expansion, ' +
    'the operator skips a larger size with only a log line.',
  fix: 'use a class of block storage with volumeBindingMode: WaitForFirstConsumer and allowVolumeExpansion: true.',
  sources: [VOLUME_PHASES, operatorDocs('configure-storage-class')],
  kinds: STORAGE_KINDS,
  check: (object, context) => onePerPath(allClaimsOf(object).flatMap((claim) => unfitClass(claim, context))),
});

export const volumesNotRetained = defineRule({
  id: 'volumes-not-retained',
  severity: 'warning',
  summary: "A cluster's volumes are destroyed with their claims.",
  cause: 'The operator writes this policy onto every volume, so deleting a claim, or the namespace, deletes the data.',
  fix: 'remove pvReclaimPolicy, which leaves it at Retain.',
  sources: [operatorDocs('configure-a-tidb-cluster'), operatorSource('pkg/manager/meta/reclaim_policy_manager.go')],
  kinds: ['TidbCluster', 'DMCluster'],
  *check({ spec: { pvReclaimPolicy = 'Retain' } }, { facts }) {
    if (pvReclaimPolicy === 'Retain' || facts.disposable) return;
    yield at('spec.pvReclaimPolicy', `is ${show(pvReclaimPolicy)}, so deleting a claim destroys its data.`);
  },
});
