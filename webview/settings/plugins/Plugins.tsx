import type { SectionProps } from '../section';

export default function Plugins(_props: SectionProps) {
  return null;
}
