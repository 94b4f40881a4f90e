import type { SectionProps } from '../section';

export default function Apps(_props: SectionProps) {
  return null;
}
