import './text.css';

/** Characters that draw nothing, pass for a space, or reorder their neighbours. */
const UNSEEN = /((?![ \t\n])[\p{Cc}\p{Cf}\p{Z}\p{Default_Ignorable_Code_Point}\u2800])/u;

const codeOf = (character: string) => `U+${character.codePointAt(0)!.toString(16).toUpperCase().padStart(4, '0')}`;

/** Text that the user is asked to approve, in the order that a program reads it and with nothing hidden. */
export function Exact({ text }: { text: string }) {
  return (
    <bdo dir="ltr">
      {text.split(UNSEEN).map((part, index) =>
        index % 2 ? (
          <mark key={index} className="unseen">
            {codeOf(part)}
          </mark>
        ) : (
          part
        ),
      )}
    </bdo>
  );
}
