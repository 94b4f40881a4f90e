export interface SectionProps {
  /** The id of the backend whose settings are shown. */
  backend: string;
  subject?: string;
}
