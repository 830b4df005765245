import { imageAt, imageTag } from '../../core/image';
import { groupOf, type Manifest } from '../../core/manifest';
import { isPlainObject } from '../../core/objects';
import {
  inherited,
  type Member,
  type MemberOwner,
  runsDiscovery,
  statefulMembersOf,
  tailersOf,
} from '../../model/cluster';
import { defaultImageOf, MEMBER_KINDS } from '../../model/components';
import { BR_IMAGE, helperImageOf } from '../../model/images';
import type { ObjectOf } from '../../model/kinds';
import { ANNOTATIONS } from '../../model/names';
import { type Job, JOB_KINDS, type JobOwner, jobsOf, targetOf } from '../../rules/backup/jobs';
import type { ObjectIndex } from '../../rules/object-index';
import { operatorsOf } from '../../rules/operator/installation';
import type { Requirement } from './description';
import { listAt, textAt } from './fields';
import { kafkaImages } from './kafka';
import { gather, neededBy } from './requirements';

type Images = readonly (string | false | undefined)[];

/** Every image that the set has Kubernetes pull, with those that an operator chooses. */
export function imagesOf(index: ObjectIndex): Requirement[] {
  const each = <T extends Manifest>(objects: readonly T[], images: (object: T) => Images) =>
    objects.flatMap((object) => neededBy(object, images(object)));
  return gather([
    ...each(
      MEMBER_KINDS.flatMap<MemberOwner>((kind) => index.all(kind)),
      (owner) => [
        ...statefulMembersOf(owner).map(memberImage),
        owner.kind === 'TidbCluster' && usesHelper(owner) && helperImageOf(owner.spec),
        textAt(owner.spec, 'tidb', 'customizedStartupProbe', 'image'),
        ...(runsDiscovery(owner.kind, owner.spec)
          ? operatorsOf(index, owner).map(({ images }) => images.discovery)
          : []),
      ],
    ),
    ...each(index.all('TidbMonitor'), monitorImages),
    ...each(index.all('TidbInitializer'), ({ spec }) => [spec.image]),
    ...each(
      JOB_KINDS.flatMap<JobOwner>((kind) => index.all(kind)),
      (owner) => [
        ...jobsOf(owner).flatMap((job) => toolImages(index, owner, job)),
        ...operatorsOf(index, owner).map(({ images }) => images.backupManager),
      ],
    ),
    ...each(index.all('KafkaCluster'), kafkaImages),
    ...each(
      index.objects.filter((object) => groupOf(object) !== 'apiextensions.k8s.io'),
      ({ spec }) => containerImages(spec),
    ),
  ]);
}

function memberImage(member: Member): string | undefined {
  const { baseImage = defaultImageOf(member.name), image } = member.spec;
  const version = inherited(member, 'version').value;
  if (!version) return baseImage || image;
  // The dashboard's version replaces a tag that its image has.
  return `${(baseImage || defaultImageOf(member.name)).replace(/:[^:/]+$/, '')}:${version}`;
}

function usesHelper(cluster: ObjectOf<'TidbCluster'>): boolean {
  return statefulMembersOf(cluster).some(
    (member) =>
      tailersOf(member).length > 0 ||
      [member.spec, member.shared].some(({ annotations }) => annotations?.[ANNOTATIONS.sysctlInit] === 'true'),
  );
}

function monitorImages({ spec }: ObjectOf<'TidbMonitor'>): Images {
  const { prometheus, grafana, thanos, reloader, prometheusReloader, initializer, dm } = spec;
  return [prometheus, grafana, thanos, reloader, prometheusReloader, initializer, dm?.initializer].map(
    (container) => container?.baseImage && `${container.baseImage}:${container.version}`,
  );
}

/** BR takes TiKV's version, which is not known of a cluster that is not in the set. */
function toolImages(index: ObjectIndex, owner: JobOwner, job: Job): Images {
  if (!job.spec.br) return [job.spec.toolImage];
  const cluster = targetOf(index, owner, job);
  const tikv = cluster && statefulMembersOf(cluster).find(({ name }) => name === 'tikv');
  const tikvImage = tikv && memberImage(tikv);
  const version = imageTag(tikvImage ?? '');
  const tagged = (image: string): string => (version === undefined ? image : imageAt(image, version));
  return [
    tagged(job.spec.toolImage || BR_IMAGE),
    job.type === 'compaction' && (job.spec.tikvImage ? tagged(job.spec.tikvImage) : tikvImage),
    job.type === 'restore' && job.spec.warmupImage,
  ];
}

/** The images of the lists of containers anywhere in a value: a pod's own, and those added to an operator's pods. */
function containerImages(value: unknown): Images {
  if (Array.isArray(value)) return value.flatMap(containerImages);
  if (!isPlainObject(value)) return [];
  return Object.entries(value).flatMap(([key, field]) =>
    /^(containers|(init|additional)Containers)$/.test(key)
      ? listAt(field).map((container) => textAt(container, 'image'))
      : containerImages(field),
  );
}
