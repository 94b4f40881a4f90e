export default function Board(_props: { subject?: string }) {
  return null;
}
