import type { SectionProps } from '../section';

export default function Mcp(_props: SectionProps) {
  return null;
}
