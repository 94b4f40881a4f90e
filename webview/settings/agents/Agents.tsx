import type { SectionProps } from '../section';

export default function Agents(_props: SectionProps) {
  return null;
}
