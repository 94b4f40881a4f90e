import type { MarkedToken, Token } from 'marked';
import { createContext, Fragment, use, type ReactNode } from 'react';
import { frame } from '../host';
import { guessPlace, PLACE_IN_PROSE, placeOf, type FilePlace } from './places';

/** Provide it to turn paths into links. */
export const OpenFile = createContext<((place: FilePlace) => void) | undefined>(undefined);

/** Not an anchor: the editor follows every anchor in a webview by itself, whatever its scheme. */
function Link({ title, open, children }: { title: string; open: () => void; children: ReactNode }) {
  return (
    <span
      role="link"
      tabIndex={0}
      className="text-link"
      title={title}
      onClick={open}
      onKeyDown={(event) => event.key === 'Enter' && open()}
    >
      {children}
    </span>
  );
}

function FileLink({ place, children }: { place?: FilePlace; children: ReactNode }) {
  const openFile = use(OpenFile);
  if (!place || !openFile) return children;
  return (
    <Link title={place.path} open={() => openFile(place)}>
      {children}
    </Link>
  );
}

function Destination({ href, children }: { href: string; children: ReactNode }) {
  if (/^(https?|mailto):/i.test(href)) {
    return (
      <Link title={href} open={() => void frame.openLink(href)}>
        {children}
      </Link>
    );
  }
  const place = placeOf(href.replace(/^file:\/\//, '').replaceAll('%20', ' '));
  return <FileLink place={/^(#|$|[\w+-]{2,}:)/.test(place.path) ? undefined : place}>{children}</FileLink>;
}

const decodeEntity = (entity: string) =>
  new DOMParser().parseFromString(`<pre>.${entity}`, 'text/html').body.textContent.slice(1);

function prose(text: string): ReactNode {
  const parts = text.replaceAll(/&#?\w{1,32};/g, decodeEntity).split(PLACE_IN_PROSE);
  return parts.map((part, index) =>
    index % 2 ? (
      <FileLink key={index} place={guessPlace(part)}>
        {part}
      </FileLink>
    ) : (
      part
    ),
  );
}

function span(token: MarkedToken, inLink: boolean): ReactNode {
  switch (token.type) {
    case 'strong':
    case 'em':
    case 'del':
      return <token.type>{inline(token.tokens, inLink)}</token.type>;
    case 'codespan':
      return (
        <FileLink place={inLink ? undefined : guessPlace(token.text)}>
          <code>{token.text}</code>
        </FileLink>
      );
    case 'link':
      return <Destination href={token.href}>{inline(token.tokens, true)}</Destination>;
    case 'image':
      // Loading an address that a model wrote would tell that server whatever the address holds.
      return token.href.startsWith('data:image/') ? (
        <img src={token.href} alt={token.text} />
      ) : (
        <Destination href={token.href}>{token.text || token.href}</Destination>
      );
    case 'br':
      return <br />;
    case 'checkbox':
      return token.checked ? '☑ ' : '☐ ';
    case 'escape':
      return token.text;
    case 'text':
      return token.tokens ? inline(token.tokens, inLink) : inLink ? token.text : prose(token.text);
    default:
      return /^<br\s*\/?>$/i.test(token.raw) ? <br /> : token.raw;
  }
}

export function inline(tokens: readonly Token[], inLink = false): ReactNode {
  return tokens.map((token, index) => <Fragment key={index}>{span(token as MarkedToken, inLink)}</Fragment>);
}
