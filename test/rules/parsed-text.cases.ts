import { makeToken } from '../../lib/core/tokens';
import type { RuleCases } from './support/cases';
import { backup, cluster, compaction, dm, restore, schedule } from './support/fixtures';

const MIRROR = { baseImage: 'registry.example.com/tidb' };
const service = (fields) => cluster({ tidb: { service: fields } });

export default {
  'version-unreadable': {
    fails: {
      "a build's name, once for all components": {
        objects: cluster({ version: 'build_2025-03-01' }),
        path: 'spec.version',
        severity: 'warning',
      },
      'a digest': {
        objects: cluster({ tidb: { version: `v8.5.5@sha256:${'a'.repeat(64)}` } }),
        path: 'spec.tidb.version',
        severity: 'warning',
        says: 'digest',
      },
      'no v': {
        objects: cluster({ version: '8.5.5' }),
        path: 'spec.version',
        severity: 'warning',
        says: 'write "v8.5.5"',
      },
      'a plus sign': { objects: dm({ version: 'v8.5.5+fips' }), path: 'spec.version' },
    },
    passes: {
      'a suffix': { objects: cluster({ version: 'v8.5.5-build.7' }) },
      'a tag that moves, which another rule reports': { objects: cluster({ version: 'nightly' }) },
      "a mirror's own tag": { objects: cluster({ tidb: { ...MIRROR, version: '8.5.5' } }) },
      'a token': { objects: cluster({ version: makeToken(1) }) },
    },
  },
  'text-unreadable': {
    fails: {
      'a city that is no zone': {
        objects: cluster({ timezone: 'Asia/Beijing' }),
        path: 'spec.timezone',
        severity: 'warning',
      },
      'an abbreviation': { objects: cluster({ timezone: 'CST' }), path: 'spec.timezone', severity: 'warning' },
      'a domain with a leading dot': {
        objects: cluster({ clusterDomain: '.cluster.local' }),
        path: 'spec.clusterDomain',
      },
      'a folder with a space': { objects: cluster({ pd: { dataSubDir: 'my data' } }), path: 'spec.pd.dataSubDir' },
      "a bucket's URL": {
        objects: schedule({ backupTemplate: { s3: { bucket: 's3://vault' } } }),
        path: 'spec.backupTemplate.s3.bucket',
      },
      'a flag and its value as one': {
        objects: backup({ br: { options: ['--a=1', '--lastbackupts 4'] } }),
        path: 'spec.br.options[1]',
      },
      'a time with no zone': {
        objects: restore({ pitrRestoredTs: '2025-01-31 08:00:00' }),
        path: 'spec.pitrRestoredTs',
      },
      'a date alone': { objects: compaction({ endTs: '2025-01-31' }), path: 'spec.endTs' },
    },
    passes: {
      'a zone, a domain and a folder': {
        objects: cluster({ timezone: 'Asia/Kolkata', clusterDomain: 'cluster.local', tikv: { dataSubDir: 'a/b' } }),
      },
      "BR's spellings of a time": {
        objects: restore({ pitrRestoredTs: '2025-01-31 08:00:00.5 +0800', logRestoreStartTs: '2025-01-30T08:00:00Z' }),
      },
      'a time with no separators, and a date alone': {
        objects: restore({ pitrRestoredTs: '20250131080000+0800', logRestoreStartTs: '2025-01-30' }),
      },
      'a value with a space': {
        objects: backup({ br: { options: ['--backupts=2025-01-31 08:00:00', '--ratelimit', '4'] } }),
      },
      'an abbreviation that is a zone': { objects: cluster({ timezone: 'CET' }) },
      'a token and a placeholder': { objects: cluster({ timezone: makeToken(1), clusterDomain: '${DOMAIN}' }) },
    },
  },
  'service-refused': {
    fails: {
      'what only a published Service has': {
        objects: service({ externalTrafficPolicy: 'Local', mysqlNodePort: 30400 }),
        path: ['spec.tidb.service.externalTrafficPolicy', 'spec.tidb.service.mysqlNodePort'],
      },
      'a headless load balancer': {
        objects: service({ type: 'LoadBalancer', clusterIP: 'None' }),
        path: 'spec.tidb.service.clusterIP',
      },
      "a port's name": {
        objects: cluster({ pd: { service: { portName: 'pd_client' } } }),
        path: 'spec.pd.service.portName',
      },
    },
    passes: {
      'a node port': { objects: service({ type: 'NodePort', externalTrafficPolicy: 'Local', mysqlNodePort: 30400 }) },
      'a headless Service': { objects: service({ clusterIP: 'None' }) },
      'a port that is not exposed': { objects: service({ exposeStatus: false, statusNodePort: 30401 }) },
    },
  },
} satisfies RuleCases;
