/** The folders of `extension/`. Each may import only those before it. */
const layers = [
  'common',
  'protocol',
  'backends',
  'customization',
  'agents',
  'checkouts',
  'conversations',
  'automations',
  'canvas',
  'companion',
];

const editor = { regex: '^vscode$|/vscode/', message: 'Only a vscode/ folder may depend on the editor.' };
const transports = [
  { regex: '^(ws|dockerode)$', message: 'Only backends/ opens connections.' },
  { regex: '^@openhands/typescript-client', allowTypeImports: true, message: 'Use the client of a Server.' },
];
const toolkit = { regex: '^@vscode/webview-ui-toolkit', message: 'Use the controls in webview/ui/.' };
const host = {
  group: ['**/extension/**', '!**/extension/protocol/**', 'node:*', 'vscode'],
  message: 'A webview knows only protocol/.',
};

const forbid = (files, patterns) => ({ files: [files], rules: { 'no-restricted-imports': ['error', { patterns }] } });

function layerRules(layer, position) {
  const later = [...layers.slice(position + 1).map((name) => `${name}/`), 'api$', 'main$'];
  const patterns = [
    { regex: `^(\\.\\./)+(${later.join('|')})`, message: `${layer}/ imports only the folders before it.` },
    ...(layer === 'backends' ? [] : transports),
  ];
  return [
    forbid(`**/extension/${layer}/**`, [...patterns, editor]),
    forbid(`**/extension/${layer}/vscode/**`, patterns),
  ];
}

export default {
  plugins: ['typescript', 'unicorn', 'oxc', 'react', 'import'],
  categories: { correctness: 'error' },
  rules: {
    eqeqeq: 'error',
    'prefer-const': 'error',
    'import/no-cycle': 'error',
    'typescript/no-explicit-any': 'error',
    'react/no-danger': 'error',
  },
  overrides: [
    // These need the types that tests leave out.
    {
      files: ['**/test/**'],
      rules: {
        'import/default': 'off',
        'typescript/require-array-sort-compare': 'off',
        'typescript/restrict-template-expressions': 'off',
      },
    },
    ...layers.flatMap(layerRules),
    forbid('**/webview/**', [host, toolkit, ...transports]),
    forbid('**/webview/ui/**', [host, ...transports]),
    {
      files: ['**/extension/**', '**/webview/**'],
      rules: {
        'max-lines': ['error', 400],
        'no-restricted-globals': [
          'error',
          ...['fetch', 'WebSocket', 'XMLHttpRequest', 'EventSource'].map((name) => ({
            name,
            message: 'Servers are called through the typed client, which backends/ makes.',
          })),
        ],
      },
    },
  ],
};
