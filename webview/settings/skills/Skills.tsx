import type { SectionProps } from '../section';

export default function Skills(_props: SectionProps) {
  return null;
}
