import { show } from '../../core/errors';
import { imageTag } from '../../core/image';
import { hasToken } from '../../core/tokens';
import { isAtLeast, isBelow } from '../../core/version';
import { inherited, type Member, statefulMembersOf } from '../../model/cluster';
import { COMPONENTS, defaultImageOf, MEMBER_KINDS } from '../../model/components';
import { isOpen } from '../general/placeholders';
import { at, onePerPath } from '../report';
import { defineRule, type Report } from '../rule';
import { apiSource, memberSource, operatorDocs, operatorIssue, VALIDATION_SOURCE } from '../sources';

const IMAGE_SOURCES = [apiSource('tidbcluster.go'), VALIDATION_SOURCE];

const isPinned = (image = ''): boolean => hasToken(image) || /@[^@]*:/.test(image) || imageTag(image) !== undefined;

/** The CRD fills in `baseImage`, and so does the operator when it is empty and there is a version. */
function usesImageField(member: Member): boolean {
  return member.spec.baseImage === '' && !inherited(member, 'version').value;
}

export const versionNotPinned = defineRule({
  id: 'version-not-pinned',
  severity: 'error',
  summary: 'A component has no version, or one that moves.',
  cause:
    'Each pod runs whatever the tag means when its node pulls it, so a restart can upgrade part of the database, ' +
    'with no way back. A missing version is an error; `latest` or `nightly`, being a choice, is a warning.',
  fix: 'set version to a release, such as "v8.5.5".',
  sources: [...IMAGE_SOURCES, operatorDocs('upgrade-a-tidb-cluster')],
  kinds: MEMBER_KINDS,
  check: (object) =>
    onePerPath(
      statefulMembersOf(object).flatMap((member): Report[] => {
        const { value, path } = inherited(member, 'version');
        if (value) {
          const moves = /^(latest|nightly|master|main)\b/.test(value);
          const rest = `is ${show(value)}, so each pod may run another release.`;
          return moves ? [at(path, rest, { severity: 'warning' })] : [];
        }
        if (isPinned(usesImageField(member) ? member.spec.image : member.spec.baseImage)) return [];
        const holdsDatabase = object.kind === 'TidbCluster' || object.kind === 'DMCluster';
        const rest = 'is not set, so the images have no tag and each pod may run another release.';
        return [at(path, rest, { severity: holdsDatabase ? 'error' : 'warning' })];
      }),
    ),
});

/** What the operator's library for semantic versions reads, and the tags that it takes for the newest release. */
const READABLE = /^(v?\d+(\.\d+){0,2}(-[\da-zA-Z-]+(\.[\da-zA-Z-]+)*)?|(latest|nightly|master)(-.*)?)$/;

function versionProblem(member: Member): Report[] {
  const { value, path } = inherited(member, 'version');
  // Other rules speak of white space, and of tags that move.
  if (!value || isOpen(value) || /\s|^main\b/.test(value)) return [];
  if (!/^\w[\w.-]{0,127}(@\w+:[\da-f]+)?$/.test(value)) {
    return [at(path, `is ${show(value)}, which no image can have as its tag.`, { severity: 'error' })];
  }
  const warning = (rest: string, fix?: string) => [
    at(path, `is ${show(value)}, ${rest}`, { severity: 'warning', fix }),
  ];
  const isOfficial = (member.spec.baseImage ?? defaultImageOf(member.name)) === defaultImageOf(member.name);
  if (isOfficial && /^\d+\.\d+\.\d+$/.test(value))
    return warning('but the tags of PingCAP\'s images start with "v".', `write "v${value}".`);
  if (READABLE.test(value) || !COMPONENTS[member.name].of.includes('TidbCluster')) return [];
  if (!value.includes('@')) return warning('in which the operator finds no release, so it skips what depends on one.');
  return warning(
    'whose digest the operator takes for the release, so it skips what depends on one.',
    'leave the digest out.',
  );
}

export const versionUnreadable = defineRule({
  id: 'version-unreadable',
  severity: 'error',
  summary: 'A version is not a tag, or not one in which the operator finds a release.',
  cause:
    'The operator reads the release from what follows the last colon of the image. If that is no semantic version, it ' +
    "sets no zone labels on TiDB and TiProxy, skips TiDB's smooth upgrade, and writes TiFlash's settings as for a " +
    'release before 5.4. That is a warning; text that cannot be a tag is an error.',
  fix: 'tag the image with its release first, such as "v8.5.5-build.7".',
  sources: [apiSource('tidbcluster.go'), memberSource('tiflash_util.go'), operatorIssue(5213)],
  kinds: MEMBER_KINDS,
  check: (object) => onePerPath(statefulMembersOf(object).flatMap(versionProblem)),
});

export const imageTagDoubled = defineRule({
  id: 'image-tag-doubled',
  severity: 'error',
  summary: 'A `baseImage` has a tag or a digest, and the operator adds the version as a second one.',
  cause: 'The result is not an image reference, so the pods fail with InvalidImageName.',
  fix: 'leave only the repository in baseImage, and put the tag in version.',
  sources: IMAGE_SOURCES,
  kinds: MEMBER_KINDS,
  *check(object) {
    for (const member of statefulMembersOf(object)) {
      const { baseImage } = member.spec;
      const version = inherited(member, 'version').value;
      // For the dashboard alone, the operator replaces the tag.
      if (!version || member.name === 'tidb-dashboard' || hasToken(baseImage) || !isPinned(baseImage)) continue;
      yield at(`${member.path}.baseImage`, `is ${show(baseImage)}, to which the operator appends ":${version}".`);
    }
  },
});

export const imageIgnored = defineRule({
  id: 'image-ignored',
  severity: 'error',
  summary: 'A component sets the old `image` field, which has no effect.',
  cause:
    'The CRD gives `baseImage` a default, and the operator prefers it. The pods run another image than the one named.',
  fix: 'remove image, and set baseImage and version.',
  sources: IMAGE_SOURCES,
  kinds: MEMBER_KINDS,
  *check(object) {
    for (const member of statefulMembersOf(object)) {
      const { image, baseImage = defaultImageOf(member.name) } = member.spec;
      if (!image || hasToken(image) || usesImageField(member)) continue;
      if (image === `${baseImage}:${inherited(member, 'version').value}`) continue;
      yield at(`${member.path}.image`, `is ${show(image)}, but the pods run baseImage and version instead.`);
    }
  },
});

export const imageOfOtherComponent = defineRule({
  id: 'image-of-other-component',
  severity: 'error',
  summary: "A `baseImage` is PingCAP's image of another component.",
  cause: 'The start script calls a program that the image does not have.',
  fix: 'remove baseImage, or name the right image.',
  sources: IMAGE_SOURCES,
  kinds: MEMBER_KINDS,
  *check(object) {
    for (const { name, path, spec } of statefulMembersOf(object)) {
      const [image] = /\bpingcap\/(pd|tikv|tidb|tiflash|ticdc|tiproxy|dm)$/.exec(spec.baseImage ?? '') ?? [];
      if (image === undefined || image === defaultImageOf(name)) continue;
      yield at(`${path}.baseImage`, `is ${show(spec.baseImage)}, but ${name} is in ${defaultImageOf(name)}.`);
    }
  },
});

export const tiproxyVersionMissing = defineRule({
  id: 'tiproxy-version-missing',
  severity: 'error',
  summary: "TiProxy is given TiDB's version.",
  cause:
    "TiProxy has release numbers of its own, but inherits the cluster's. PingCAP's image has no such tag, so the " +
    'pods never start. With an image of your own, it is a warning.',
  fix: 'set tiproxy.version to a TiProxy release, such as "v1.3.2".',
  sources: [apiSource('tidbcluster.go'), operatorDocs('deploy-tiproxy'), operatorIssue(5833)],
  kinds: ['TidbCluster'],
  *check({ spec: { tiproxy, version } }) {
    if (!tiproxy || !isAtLeast(tiproxy.version ?? version, 'v5.0.0')) return;
    const rest =
      tiproxy.version === undefined
        ? `is not set, so TiProxy inherits ${show(version)}, a tag that PingCAP's image lacks.`
        : `is ${show(tiproxy.version)}, which is a release of TiDB, not of TiProxy.`;
    const isOfficial = !tiproxy.baseImage || tiproxy.baseImage.endsWith('pingcap/tiproxy');
    yield at('spec.tiproxy.version', rest, { severity: isOfficial ? 'error' : 'warning' });
  },
});

export const versionUnsupported = defineRule({
  id: 'version-unsupported',
  severity: 'error',
  summary: 'A release is outside what TiDB Operator v1.6 supports.',
  cause:
    'The operator ignores a DMCluster below v2, which is an error. Its manual pairs v1.6 with TiDB 8.0 and later, ' +
    'and TiDB Binlog, of which Pump is part, is deprecated from 8.3; those are warnings.',
  fix: 'use a supported release.',
  sources: [VALIDATION_SOURCE, operatorDocs('tidb-operator-overview'), operatorDocs('deploy-tidb-binlog')],
  kinds: ['TidbCluster', 'DMCluster'],
  *check(object, { facts }) {
    if (object.kind === 'DMCluster') {
      const { version } = object.spec;
      if (isBelow(version, 'v2.0.0')) yield at('spec.version', `is ${show(version)}, so the operator ignores it.`);
      return;
    }
    const reports: Report[] = [];
    for (const member of statefulMembersOf(object)) {
      const { value, path } = inherited(member, 'version');
      if (member.name !== 'tiproxy' && isBelow(value, 'v8.0.0') && !isBelow(facts.operatorVersion, 'v1.6.0')) {
        const fix = 'upgrade to TiDB 8, or acknowledge that the pairing is not supported.';
        reports.push(
          at(path, `is ${show(value)}, but operator v1.6 is meant for 8.0 and later.`, { severity: 'warning', fix }),
        );
      }
      if (member.name === 'pump' && isAtLeast(value, 'v8.3.0')) {
        const rest = `is set with version ${show(value)}, but TiDB Binlog is deprecated from 8.3.`;
        reports.push(at(member.path, rest, { severity: 'warning', fix: 'replicate with TiCDC.' }));
      }
    }
    yield* onePerPath(reports);
  },
});
