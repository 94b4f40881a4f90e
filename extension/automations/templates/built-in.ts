import * as l10n from '@vscode/l10n';
import type { Template } from '../../protocol/automations';

const lines = (...text: string[]) => ({ prompt: text.join('\n') });

export const builtInTemplates = (): Template[] => [
  {
    id: 'dependencies',
    icon: 'package',
    description: l10n.t('Updates what is outdated, runs the tests, and leaves the result for your review.'),
    draft: {
      name: l10n.t('Nightly dependency update'),
      trigger: { cron: '0 4 * * *' },
      task: lines(
        "Update this project's dependencies to their latest compatible versions, with its own package manager.",
        'Run the build and the tests. Fix what an update breaks, or take that update back.',
        'Leave major versions alone, and list them at the end with what upgrading would take.',
        'If nothing is outdated, change nothing.',
      ),
    },
  },
  {
    id: 'triage',
    icon: 'beaker',
    description: l10n.t('When a GitHub Actions run fails, finds the cause and proposes a fix.'),
    draft: {
      name: l10n.t('Test-failure triage'),
      trigger: {
        webhook: 'github',
        events: ['workflow_run.completed'],
        filter: "workflow_run.conclusion == 'failure'",
      },
      task: lines(
        'A CI run has failed. The event names the workflow, the branch and the commit.',
        'Reproduce the failure and find its cause. Say whether it is a bug, a flaky test or a fault of the CI set-up.',
        'If the fix is small and certain, make it and run the tests again. Never skip or weaken a test.',
      ),
    },
  },
  {
    id: 'review',
    icon: 'git-pull-request',
    description: l10n.t('Reads each new pull request and reports bugs, risks and missing tests.'),
    draft: {
      name: l10n.t('Pull request review'),
      trigger: {
        webhook: 'github',
        events: ['pull_request.opened', 'pull_request.ready_for_review'],
        filter: '!(pull_request.draft)',
      },
      task: lines(
        'Review the pull request in the event. Fetch it with `git fetch origin pull/<number>/head`, and read its diff',
        'against its base. Do not check it out or run its code.',
        'Report bugs, security risks and missing tests, the most serious first, each with its file and line.',
        'Change no files and post nothing.',
      ),
    },
  },
  {
    id: 'tasks',
    icon: 'checklist',
    description: l10n.t('Turns each new issue into an ordered list of tasks, grounded in the code.'),
    draft: {
      name: l10n.t('Issue to tasks'),
      trigger: { webhook: 'github', events: ['issues.opened'] },
      task: lines(
        'Read the issue in the event, and the code that it concerns.',
        'Break it into small tasks in the order to do them. For each, name the files and how to tell that it is done.',
        'End with the questions that the issue leaves open. Change no files.',
      ),
    },
  },
  {
    id: 'report',
    icon: 'graph',
    description: l10n.t('Sums up the week in the repository every Friday afternoon.'),
    draft: {
      name: l10n.t('Weekly report'),
      trigger: { cron: '0 16 * * 5' },
      task: lines(
        "Write a one-page report on the last seven days, from this repository's git history.",
        'Group the work by theme, say who did it, and point out risky changes and unfinished work. Change no files.',
      ),
    },
  },
];
