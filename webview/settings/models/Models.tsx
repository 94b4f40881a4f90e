import type { SectionProps } from '../section';

export default function Models(_props: SectionProps) {
  return null;
}
