import type { SectionProps } from '../section';

export default function Secrets(_props: SectionProps) {
  return null;
}
