import { show } from '../../core/errors';
import { hasToken } from '../../core/tokens';
import { isAtLeast, isBelow } from '../../core/version';
import { inherited, membersOf } from '../../model/cluster';
import type { ComponentName } from '../../model/components';
import { certificateHosts, headlessName, memberName, serviceHost, spellingsOf } from '../../model/names';
import { type ClusterSecret, clusterSecretsOf, holderOf, type TlsOwner } from '../../model/secrets';
import { configFilesOf, isMisfit, type Program, setting } from '../config/files';
import type { Manifest } from '../../core/manifest';
import { isOpen } from '../general/placeholders';
import type { ObjectIndex } from '../object-index';
import { at, listed } from '../report';
import { defineRule } from '../rule';
import { memberSource, operatorDocs, operatorIssue } from '../sources';
import { certificateFor } from './secrets';

const GUIDE = operatorDocs('enable-tls-between-components');

function usesByCertificate(index: ObjectIndex): Map<Manifest, { owner: TlsOwner; holder: ClusterSecret['holder'] }> {
  const uses: ReturnType<typeof usesByCertificate> = new Map();
  for (const owner of [...index.all('TidbCluster'), ...index.all('DMCluster')]) {
    for (const { name, holder } of clusterSecretsOf(owner)) {
      const certificate = certificateFor(index, owner.metadata.namespace, name);
      if (certificate) uses.set(certificate, { owner, holder });
    }
  }
  return uses;
}

/** The names by which the operator and the other components always call a component, and those that some tools use. */
function namesOf(owner: TlsOwner, member: ComponentName): { dialled: string[]; advised: string[] } {
  const { name, namespace } = owner.metadata;
  const domain = owner.kind === 'TidbCluster' ? owner.spec.clusterDomain : undefined;
  const [service, pods] = [memberName(name, member), `*.${headlessName(name, member)}`];
  const inNamespace = (host: string) => (namespace ? [`${host}.${namespace}`] : []);
  if (member === 'discovery') return { dialled: [], advised: inNamespace(service) };
  const hosts = member === 'pump' || member === 'dm-worker' ? [pods] : certificateHosts(name, member);
  const advised = hosts.flatMap((host) => spellingsOf(host, namespace, domain));
  const byPod = namespace ? [serviceHost(pods, namespace, domain)] : [];
  const dialled: Partial<Record<ComponentName, string[]>> = {
    pd: [service, ...inNamespace(service), ...byPod],
    pump: domain ? byPod : [pods],
    tiproxy: [],
    'dm-master': [service, ...inNamespace(service), pods],
    'dm-worker': [pods],
  };
  return { dialled: dialled[member] ?? byPod, advised };
}

/** A wildcard is also met by the name of the first pod, since some list each pod. */
function covers(names: ReadonlySet<string>, wanted: string): boolean {
  if (names.has(wanted) || names.has(wanted.replace(/^[^.]+(?=\.)/, '*'))) return true;
  return names.has(wanted.replace(/^\*\.([^.]+?)(-peer)?(?=\.|$)/, '$1-0.$1$2'));
}

export const certificateIncomplete = defineRule({
  id: 'certificate-incomplete',
  severity: 'error',
  summary: "A component's Certificate lacks a name that it is called by, or one of the two usages.",
  cause:
    "Handshakes fail. Each component is both a server and a client, and TiKV calls PD by its Service's bare name. " +
    "A name that the manual lists, but that the components do not always use, is a warning. PD's certificate also " +
    'serves its microservices.',
  fix: 'add what is missing to the Certificate.',
  sources: [GUIDE, memberSource('startscript/v2/tikv_start_script.go'), operatorIssue(5375)],
  kinds: ['Certificate'],
  *check(certificate, { index }) {
    const use = index.derive(usesByCertificate).get(certificate);
    if (use === undefined) return;
    const { owner, holder } = use;
    const { usages = [], dnsNames = [], ipAddresses = [] } = certificate.spec;
    // A certificate that names no extended usage is good for all.
    if (usages.some((usage) => usage.endsWith(' auth')) && !usages.some((usage) => usage === 'any' || isOpen(usage))) {
      const wanted =
        holder === 'client'
          ? ['client auth']
          : holder === 'discovery'
            ? ['server auth']
            : ['server auth', 'client auth'];
      const lacking = wanted.filter((usage) => !usages.includes(usage));
      if (lacking.length > 0)
        yield at('spec.usages', `lacks ${listed(lacking.map(show))}, so peers refuse the certificate.`);
    }
    if (holder === 'client') return;

    const sharers = membersOf(owner).filter(({ name }) => name !== holder && holderOf(name) === holder);
    const lists = [holder, ...sharers.map(({ name }) => name)].map((member) => namesOf(owner, member));
    const wanted = lists.flatMap(({ advised }) => advised);
    if ([...dnsNames, ...ipAddresses, ...wanted].some(hasToken)) return;
    // A placeholder on both sides is filled in alike, so those names still compare.
    if (dnsNames.length > 0 && dnsNames.some(isOpen) !== wanted.some(isOpen)) return;
    const names = new Set(dnsNames);
    const lacking = (key: 'dialled' | 'advised') =>
      [...new Set(lists.flatMap((list) => list[key]))].filter((name) => !covers(names, name));
    const [dialled, advised] = [lacking('dialled'), lacking('advised')];
    const fix = `add ${listed(advised)}.`;
    if (dialled.length > 0) {
      yield at('spec.dnsNames', `lacks ${listed(dialled)}, by which ${holder} is called, so handshakes fail.`, { fix });
    } else if (advised.length > 0) {
      yield at('spec.dnsNames', `lacks names by which some clients call ${holder}.`, { fix, severity: 'warning' });
    }
    const loopback = ['127.0.0.1', ...(owner.spec.preferIPv6 ? ['::1'] : [])].filter((ip) => !ipAddresses.includes(ip));
    if (loopback.length > 0 && holder !== 'discovery') {
      const rest = `lacks ${listed(loopback)}, so probes and tools inside the pod cannot verify it.`;
      yield at('spec.ipAddresses', rest, { severity: 'warning' });
    }
  },
});

const ALLOWED_NAMES_KEY: Readonly<Partial<Record<Program, string>>> = {
  tidb: 'security.cluster-verify-cn',
  tiflash: 'security.cert_allowed_cn',
  tiproxy: 'security.server-http-tls.cert-allowed-cn',
  'dm-master': 'cert-allowed-cn',
  'dm-worker': 'cert-allowed-cn',
};

export const allowedCommonNames = defineRule({
  id: 'allowed-common-names',
  severity: 'error',
  summary: "A component's list of allowed common names is not a list, or shuts out a peer.",
  cause:
    'A program does not start on a plain string, and refuses a peer whose certificate has another common name. A ' +
    'peer that may never call it is a warning. PD takes several names only from v8.4, and does not start before that.',
  fix: 'give every certificate one common name, and write it as a list: ["TiDB"].',
  sources: ['https://github.com/tikv/pd/blob/v8.3.0/pkg/utils/grpcutil/grpcutil.go', GUIDE, operatorIssue(5742)],
  kinds: ['TidbCluster', 'DMCluster'],
  *check(object, { index }) {
    for (const file of configFilesOf(index, object)) {
      const { program, path, member } = file;
      const key = ALLOWED_NAMES_KEY[program] ?? 'security.cert-allowed-cn';
      const allowed = setting(file, key);
      if (allowed === undefined || isMisfit(file, key)) continue;
      if (!Array.isArray(allowed)) {
        yield at(path, `sets ${key} to ${show(allowed)}, which is not a list, so ${member.name} does not start.`);
        continue;
      }
      if (allowed.length === 0 || allowed.some(hasToken)) continue;
      const version = inherited(member, 'version').value;
      if (program === 'pd' && allowed.length > 1 && !isAtLeast(version, 'v8.4.0')) {
        const rest = `gives ${key} ${allowed.length} names, but PD before v8.4 does not start with more than one.`;
        yield at(path, rest, { severity: isBelow(version, 'v8.4.0') ? 'error' : 'warning' });
      }
      const shutOut = clusterSecretsOf(object).filter(({ name }) => {
        const commonName = certificateFor(index, object.metadata.namespace, name)?.spec.commonName;
        return commonName !== undefined && !hasToken(commonName) && !allowed.includes(commonName);
      });
      if (shutOut.length === 0) continue;
      const isCalled = shutOut.some(({ holder }) => CALLERS[program]?.includes(holder));
      const rest = `has ${key}, which omits the common name in ${listed(shutOut.map(({ name }) => name))}.`;
      yield at(path, `${rest} Calls with it are refused.`, { severity: isCalled ? 'error' : 'warning' });
    }
  },
});

/** Who is certain to call each program. The operator calls with the client certificate. */
const CALLERS: Readonly<Partial<Record<Program, readonly ClusterSecret['holder'][]>>> = {
  pd: ['client', 'pd', 'tikv', 'tidb', 'tiflash', 'ticdc', 'pump'],
  tikv: ['tikv', 'tidb', 'tiflash', 'ticdc'],
  tidb: ['client'],
  tiflash: ['tidb'],
  ticdc: ['client'],
  'dm-master': ['client', 'dm-master', 'dm-worker'],
  'dm-worker': ['dm-master'],
};
