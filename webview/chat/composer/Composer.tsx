import './composer.css';
import * as l10n from '@vscode/l10n';
import { useEffect, useRef, type ClipboardEvent, type DragEvent, type ReactNode } from 'react';
import { limits } from '../../../config/defaults.json';
import { mentionOf } from '../../../extension/protocol/chat';
import type { Message } from '../../../extension/protocol/conversation';
import { IconButton } from '../../ui/controls';
import { ProblemNotice } from '../../ui/feedback';
import { attempt, chat, host, useChat } from '../state/chat';
import { useStore } from '../state/store';
import { Attached } from './Attached';
import { readFiles } from './attachments';
import { MessageField, type FieldProps } from './MessageField';
import { commandIn } from './slash';

interface Props extends FieldProps {
  /** The composer has been emptied by then. */
  send: (message: Message) => unknown;
  /** Given while there is something to stop. */
  stop?: () => unknown;
  chips: ReactNode;
  above?: ReactNode;
  below?: ReactNode;
}

export function Composer({ send, stop, chips, above, below, ...field }: Props) {
  const { unsent, scope, commands, locked } = field;
  const picker = useRef<HTMLInputElement>(null);
  const problem = useChat((state) => state.problem);
  const unread = useChat(({ conversation, known }) => conversation !== undefined && known.number === undefined);
  const isEmpty = useStore(unsent, ({ text, attachments }) => !/\S/.test(text) && !attachments.length);
  useEffect(() => () => unsent.leave(), [unsent]);

  const submit = () => {
    if (isEmpty || locked) return;
    const { attachments } = unsent.state;
    const text = unsent.state.text.trim();
    const { command, rest = '' } = commandIn(text, commands) ?? {};
    if (command?.needsText && !rest)
      return chat.set({ problem: { message: l10n.t('Write some text after /{0}.', command.name) } });
    if (command) {
      unsent.change({ text: '' });
      command.run!({ text: rest });
    } else {
      unsent.set({ text: '', attachments: [] });
      send({ text, attachments });
    }
  };

  const attach = (files: FileList) =>
    void attempt(readFiles([...files], unsent.state.attachments).then((attachments) => unsent.add({ attachments })));
  const onPaste = (event: ClipboardEvent) => {
    const { files, types } = event.clipboardData;
    // An office program copies its text together with a picture of it.
    if (!files.length || (types.includes('text/html') && types.includes('text/plain'))) return;
    event.preventDefault();
    attach(files);
  };
  const onDrop = ({ dataTransfer }: DragEvent) => {
    if (dataTransfer.files.length) return attach(dataTransfer.files);
    const uris = dataTransfer.getData('application/vnd.code.uri-list') || dataTransfer.getData('text/uri-list');
    if (!uris) return unsent.add({ text: dataTransfer.getData('text/plain') });
    const paths = host.dropped(scope, uris.trim().split(/\r?\n/));
    void attempt(paths.then((found) => unsent.add({ text: found.map(mentionOf).join('') })));
  };

  return (
    <div className="composer" onDrop={onDrop}>
      {problem && problem.code !== 'cancelled' && (
        <div className="dismissable">
          <ProblemNotice problem={problem} retry={unread ? () => void attempt(host.ready()) : undefined} />
          <IconButton icon="close" label={l10n.t('Dismiss')} onClick={() => chat.set({ problem: undefined })} />
        </div>
      )}
      {above}
      <div className="box" onPaste={onPaste}>
        <Attached unsent={unsent} />
        <MessageField {...field} submit={submit} />
        <div className="box-tools">
          <div className="chips" inert={locked}>
            {chips}
          </div>
          <input
            ref={picker}
            type="file"
            multiple
            hidden
            onChange={({ target }) => {
              attach(target.files!);
              target.value = '';
            }}
          />
          <IconButton
            icon="attach"
            label={l10n.t(
              'Attach files: up to {0} MB, and {1} MB for an image',
              limits.attachmentMegabytes,
              limits.imageMegabytes,
            )}
            disabled={locked}
            onClick={() => picker.current!.click()}
          />
          {stop && <IconButton icon="stop-circle" label={l10n.t('Stop')} onClick={stop} />}
          {!(stop && isEmpty) && (
            <IconButton
              icon="arrow-up"
              className="icon-button send"
              label={l10n.t('Send')}
              disabled={isEmpty || locked}
              onClick={submit}
            />
          )}
        </div>
      </div>
      <div className="chips below" inert={locked}>
        {below}
      </div>
    </div>
  );
}
