import { javascript, typescript } from 'projen';

/** Pulumi packages that only the `pulumi` entry points load, with the oldest release that each supports. */
const OPTIONAL_PEERS = {
  '@pulumi/aws': '^7.14.0',
  '@pulumi/command': '^1.2.1',
  '@pulumi/kubernetes': '^4.29.0',
  '@pulumi/pulumi': '^3.200.0',
};

/** Entry points, by subpath, with the module in `lib/` behind each. */
const ENTRY_POINTS = {
  '.': 'index',
  './pulumi': 'pulumi/index',
  './pulumi/eks': 'pulumi/eks/index',
  './pulumi/k3s': 'pulumi/k3s/index',
};

const project = new typescript.TypeScriptProject({
  name: 'cdk8s-tidb',
  description: 'Typed cdk8s constructs that run TiDB on Kubernetes, and refuse what is known to break it',
  keywords: ['cdk8s', 'tidb', 'kubernetes', 'pulumi', 'tidb-operator'],
  license: 'Apache-2.0',
  defaultReleaseBranch: 'main',
  packageManager: javascript.NodePackageManager.NPM,
  minNodeVersion: '20.0.0',

  srcdir: 'lib',
  libdir: 'build',
  entrypoint: 'build/index.js',
  bin: { 'cdk8s-tidb': 'build/cli/main.js' },
  autoDetectBin: false,

  // The newest releases that still run on Node 20.
  projenVersion: '0.104.9',
  typescriptVersion: '6.0.3',
  projenrcTs: true,
  projenrcTsOptions: { runner: typescript.TypeScriptRunner.tsx() },

  deps: ['kubernetes-types@^1.30.0', 'nanotar@^0.3.0', 'smol-toml@^1.9.1', 'whatwg-encoding@^3.1.1', 'yaml@^2.9.1'],
  peerDeps: [
    'cdk8s@^2.68.12',
    'cdk8s-plus-28@^2.5.6',
    'constructs@^10.3.0',
    ...Object.entries(OPTIONAL_PEERS).map(([name, range]) => `${name}@${range}`),
  ],
  peerDependencyOptions: { pinnedDevDependency: false },
  devDeps: [
    '@eslint/js@^9',
    '@kubernetes-models/cert-manager@4.4.4',
    '@kubernetes-models/prometheus-operator@4.4.4',
    '@pulumi/aws@7.48.0',
    '@pulumi/command@1.2.1',
    '@pulumi/kubernetes@4.34.2',
    '@pulumi/pulumi@3.248.0',
    '@types/node@^20',
    'cdk8s@2.70.106',
    'cdk8s-cli@^2.207.60',
    'cdk8s-plus-28@2.5.6',
    'constructs@10.8.1',
    'esbuild@^0.28',
    'eslint@^9',
    'fast-check@^4',
    'tsx@^4',
    'typescript-eslint@^8',
    'vitest@4.1.12',
  ],

  tsconfig: {
    compilerOptions: {
      target: 'ES2022',
      lib: ['ES2023'],
      module: 'node20',
      moduleResolution: javascript.TypeScriptModuleResolution.NODE16,
      types: ['node'],
      skipLibCheck: true,
      inlineSourceMap: false,
      inlineSources: false,
      noImplicitOverride: true,
      noUncheckedIndexedAccess: true,
      stripInternal: true,
    },
  },
  disableTsconfigDev: true,
  prettier: true,
  prettierOptions: { settings: { printWidth: 120, singleQuote: true } },

  eslint: false, // projen writes the legacy format; see eslint.config.mjs
  jest: false,
  github: false,
  release: false,
  depsUpgrade: false,
  sampleCode: false,
  npmignoreEnabled: false,
  gitignore: ['/.cache/', '*.generated.*', 'dist/', 'dist.new*/'],
});

// Replaces the unbounded range that `prettier: true` asks for.
project.addDevDeps('prettier@^3.10.3');

// `bench/` imports the built package, so this is checked after the build.
new javascript.TypescriptConfig(project, {
  fileName: 'tools/tsconfig.json',
  extends: javascript.TypescriptConfigExtends.fromPaths(['../tsconfig.json']),
  compilerOptions: { noEmit: true, rootDir: '..' },
  include: ['**/*.ts', '../bench/**/*.ts'],
});

const subpaths = Object.entries(ENTRY_POINTS);
project.package.addField('version', '0.1.0');
// `init` copies its programs from the examples. lib/cli/init/own-package.ts has this list too.
project.package.addField('files', ['build', 'docs', 'examples/*/*.ts']);
project.package.addField('exports', {
  ...Object.fromEntries(
    subpaths.map(([subpath, file]) => [subpath, { types: `./build/${file}.d.ts`, default: `./build/${file}.js` }]),
  ),
  './package.json': './package.json',
});
// For `moduleResolution: node10`, which ignores `exports`.
project.package.addField('typesVersions', {
  '*': Object.fromEntries(subpaths.slice(1).map(([subpath, file]) => [subpath.slice(2), [`build/${file}.d.ts`]])),
});
project.package.addField(
  'peerDependenciesMeta',
  Object.fromEntries(Object.keys(OPTIONAL_PEERS).map((name) => [name, { optional: true }])),
);

for (const pattern of [
  '*.md',
  'package-lock.json',
  '/.projen/',
  '/tsconfig.json',
  '/tools/tsconfig.json',
  '/projenrc/',
  '/test/**/fixtures/',
  '/test/**/golden/',
  '/examples/*/tsconfig.json',
]) {
  project.prettier?.addIgnorePattern(pattern);
}

const SCRIPTS = {
  generate: 'tsx tools/schema/main.ts',
  build: 'npm run generate && tsx tools/build.ts',
  // An install from git runs this twice, and has no use for a type check.
  prepare: 'npm run build -- --noCheck',
  format: 'prettier --write --log-level warn .',
  lint: 'eslint --max-warnings 0 . && prettier --check --log-level warn .',
  typecheck: 'npm run generate && tsc --noEmit',
  test: 'npm run build && tsc --project tools && npm run lint && vitest run --project unit',
  'test:cluster': 'npm run prepare && tsx test/real-programs/harness/install.ts && vitest run --project cluster',
  'test:koperator': 'npm run generate && vitest run --project koperator',
  'test:samples': 'npm run generate && vitest run --project samples',
  update:
    'npm run build && tsx tools/api-report/main.ts && tsx tools/catalogue.ts && vitest run --project unit test/examples test/cli/init -u',
  example: 'tsx tools/example.ts',
  bench: 'npm run build && tsx bench/main.ts',
};
for (const task of project.tasks.all) {
  if (task.name !== 'default') project.removeScript(task.name);
}
project.addScripts(SCRIPTS);

project.synth();
