import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { run } from '../../rules/support/cases';
import { cluster, tiflash } from '../../rules/support/fixtures';

const checkouts = process.env.CDK8S_TIDB_CHECKOUTS;
if (!checkouts)
  throw new Error('Set CDK8S_TIDB_CHECKOUTS to a folder with clones of pd, tikv, tiflash, tiflow and tiproxy.');

const RELEASES = ['v7.5.7', 'v8.1.2', 'v8.5.5'];

/** The component, its repository, its sample and its releases. */
const SAMPLES = [
  ['pd', 'pd', 'conf/config.toml', RELEASES],
  ['tikv', 'tikv', 'etc/config-template.toml', RELEASES],
  ['tiflash', 'tiflash', 'etc/config-template.toml', RELEASES],
  ['ticdc', 'tiflow', 'pkg/cmd/util/ticdc.toml', RELEASES],
  ['tiproxy', 'tiproxy', 'conf/proxy.toml', ['v1.0.0', 'v1.2.0', 'v1.3.2']],
] as const;

/** Commented lines that are not TOML, and the first of two examples for one key. */
const NOT_SETTINGS = /" or "|= lz4$|\[xxxx\]|\[ "\/tidb-data/;

const uncommented = (text: string) =>
  text.replace(/^\s*# (\[[\w.[\]-]+\]$|[\w-]+ = .*)/gm, (line, rest) => (NOT_SETTINGS.test(rest) ? line : rest));

/** Commented examples that really fail in the test's cluster. */
const TRUE_ERRORS: Record<string, RegExp[]> = {
  // It turns TLS on towards a PD that has none.
  tiproxy: [/security.cluster-tls.skip-ca/],
};

function errorsIn(name: string, version: string, config: string): string[] {
  const member = name === 'tiflash' ? tiflash({ version, config: { config } }) : { replicas: 3, version, config };
  return run({ objects: cluster({ ...(name !== 'tiproxy' && { version }), [name]: member }) })
    .filter(({ severity }) => severity === 'error')
    .map(({ message }) => message);
}

describe.each(SAMPLES)("%s's sample", (name, repository, path, releases) => {
  const sampleAt = (tag: string) =>
    execFileSync('git', ['-C', join(checkouts, repository), 'show', `${tag}:${path}`], { encoding: 'utf8' });

  test.each(releases)('has no error at %s', (tag) => {
    expect(errorsIn(name, tag, sampleAt(tag))).toEqual([]);
  });

  test.each(releases)('has only true errors at %s with its commented settings', (tag) => {
    const sample = sampleAt(tag);
    expect(uncommented(sample)).not.toBe(sample);
    expect(errorsIn(name, tag, uncommented(sample))).toEqual(
      (TRUE_ERRORS[name] ?? []).map((one) => expect.stringMatching(one)),
    );
  });
});
