export default function Automations(_props: { subject?: string }) {
  return null;
}
