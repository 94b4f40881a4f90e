import type { SectionProps } from '../section';

export default function Hooks(_props: SectionProps) {
  return null;
}
