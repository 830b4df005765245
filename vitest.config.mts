import { availableParallelism } from 'node:os';
import { fileURLToPath } from 'node:url';
import { defineConfig } from 'vitest/config';

const lib = fileURLToPath(new URL('lib', import.meta.url));

function project(name: string, options: object) {
  return {
    resolve: { alias: [{ find: /^cdk8s-tidb(\/.*)?$/, replacement: `${lib}$1/index.ts` }] },
    // The limits only end a test that hangs. Speed is shown in bench/.
    test: { name, testTimeout: 300_000, hookTimeout: 600_000, ...options },
  };
}

const globalSetup = 'test/real-programs/harness/global-setup.ts';
const KOPERATOR = 'test/real-programs/koperator/*.test.ts';
const SAMPLES = 'test/real-programs/samples/*.test.ts';

export default defineConfig({
  test: {
    // The tests with real programs spend much of their time waiting, so it takes one more worker to keep all cores busy.
    maxWorkers: availableParallelism() + 1,
    projects: [
      project('unit', {
        include: ['test/**/*.test.ts'],
        exclude: ['test/real-programs/**'],
        setupFiles: 'test/support/no-leaked-warnings.ts',
      }),
      project('cluster', { include: ['test/real-programs/**/*.test.ts'], exclude: [KOPERATOR, SAMPLES], globalSetup }),
      project('koperator', { include: [KOPERATOR], globalSetup }),
      project('samples', { include: [SAMPLES] }),
    ],
  },
});
