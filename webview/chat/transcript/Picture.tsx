import { useState } from 'react';

/** A thumbnail that grows to the full width when clicked. */
export function Picture({ source, label }: { source: string; label: string }) {
  const [large, setLarge] = useState(false);
  if (!source.startsWith('data:image/')) return null;
  return (
    <button className="picture" aria-expanded={large} onClick={() => setLarge(!large)}>
      <img src={source} alt={label} />
    </button>
  );
}
