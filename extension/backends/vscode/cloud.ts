import * as l10n from '@vscode/l10n';
import * as vscode from 'vscode';
import defaults from '../../../config/defaults.json';
import { CanvasError } from '../../common/errors';
import { Lifetime, type Disposable } from '../../common/lifetime';
import { command, showError, withProgress } from '../../common/vscode/commands';
import type { Login } from '../cloud/client';
import type { Cloud } from '../cloud/cloud';
import { cleanKey, cleanUrl } from '../remote/input';
import { ask, choose, confirm } from './prompts';

export function registerCloudAccount(cloud: Cloud): Disposable {
  const tell = () => vscode.commands.executeCommand('setContext', 'agentCanvas.inCloud', cloud.isSignedIn);
  return new Lifetime(
    cloud.onDidChange(tell),
    cloud.onKeyRefused(showError),
    command('signInToCloud', async () => {
      await signIn(cloud);
      const start = l10n.t('New Cloud Conversation');
      void vscode.window
        .showInformationMessage(l10n.t('Signed in to OpenHands Cloud.'), start)
        .then((picked) => picked && vscode.commands.executeCommand('agentCanvas.newCloudConversation'));
    }),
    command('chooseCloudOrganisation', async () => {
      const login = await cloud.login();
      await (login?.key ? joinOrganisation(cloud, { ...login, key: login.key }) : signIn(cloud));
    }),
    command('signOutOfCloud', async () => {
      const detail = l10n.t('Its key is forgotten here. Your conversations stay in Cloud, and go on.');
      await confirm(l10n.t('Sign out of OpenHands Cloud?'), detail, l10n.t('Sign Out'));
      await cloud.signOut();
    }),
  );
}

export async function signIn(cloud: Cloud): Promise<void> {
  const title = l10n.t('Sign In to OpenHands Cloud');
  const { deviceSignIn, requireEncrypted } = await import('../cloud/client');
  const value = (await cloud.login())?.url ?? defaults.cloud.url;
  const prompt = l10n.t('The address. Change it only if your company runs its own.');
  const url = await ask({ title, prompt, value }, (text) => requireEncrypted(cleanUrl(text)));
  const inBrowser = { label: `$(globe) ${l10n.t('In the Browser')}` };
  const way = await choose(title, l10n.t('How?'), [inBrowser, { label: `$(key) ${l10n.t('With an API Key')}` }]);
  const key =
    way === inBrowser
      ? await withProgress(title, ({ signal, report }) => {
          const show = (code: string, page: string) => {
            report(l10n.t('Confirm the code {0} at {1}', code, page));
            void vscode.env.openExternal(vscode.Uri.parse(page));
          };
          return deviceSignIn(url, show, signal);
        })
      : await ask({ title, prompt: l10n.t('A key from Cloud’s settings.'), password: true }, cleanKey);
  await joinOrganisation(cloud, { url, key });
}

async function joinOrganisation(cloud: Cloud, login: Login & { key: string }): Promise<void> {
  const { organisationsOf } = await import('../cloud/client');
  const items = (await organisationsOf(login)).map(({ id, name, is_personal }) => ({
    id,
    label: is_personal ? l10n.t('Personal workspace') : name,
  }));
  const chosen = items.length > 1 ? await choose('OpenHands Cloud', l10n.t('Which organisation?'), items) : items[0];
  await cloud.signIn({ ...login, organisation: chosen?.id });
}

/** `undefined` for an empty workspace. */
export async function pickRepository(cloud: Cloud, title: string) {
  const client = await cloud.client();
  const providers = Object.keys((await client.getSettings()).provider_tokens_set ?? {});
  const none = { label: `$(new-folder) ${l10n.t('No Repository')}`, alwaysShow: true, repository: undefined };
  const { repository } = await search(title, l10n.t('Which repository?'), async (query) => {
    const pages = await Promise.all(providers.map((provider) => client.searchRepositories({ provider, query })));
    const found = pages.flatMap(({ items }) => items);
    return [
      ...found.map((each) => ({ label: each.full_name, description: each.git_provider, repository: each })),
      none,
    ];
  });
  if (!repository) return undefined;
  const { full_name: name, git_provider: provider, main_branch: main } = repository;
  const { label: branch } = await search(title, l10n.t('Which branch?'), async (query) => {
    const { items } = await client.getRepositoryBranches({ provider, repository: name, query });
    const names = new Set([...(main ? [main] : []), ...items.map((each) => each.name)]);
    if (names.size === 0 && !query) throw new CanvasError('no-branch', l10n.t('{0} has no branch yet.', name));
    return [...names].map((label) => ({ label }));
  });
  return { provider, name, branch };
}

const TYPING_MS = 250;

/** A pick whose items the server finds, since an account may have more than one page holds. */
function search<T extends vscode.QuickPickItem>(
  title: string,
  placeholder: string,
  find: (query: string) => Promise<T[]>,
) {
  const pick = Object.assign(vscode.window.createQuickPick<T>(), { title, placeholder, ignoreFocusOut: true });
  let timer: NodeJS.Timeout | undefined;
  return new Promise<T>((resolve, reject) => {
    const fill = (query: string) => {
      pick.busy = true;
      find(query.trim()).then((items) => query === pick.value && Object.assign(pick, { items, busy: false }), reject);
    };
    pick.onDidChangeValue((query) => {
      clearTimeout(timer);
      timer = setTimeout(fill, TYPING_MS, query);
    });
    pick.onDidAccept(() => pick.selectedItems[0] && resolve(pick.selectedItems[0]));
    pick.onDidHide(() => reject(new vscode.CancellationError()));
    pick.show();
    fill('');
  }).finally(() => {
    clearTimeout(timer);
    pick.dispose();
  });
}
