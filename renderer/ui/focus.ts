/** Once the page has been drawn, focuses the first of these that it has. */
export function focusSoon(...selectors: string[]): void {
  requestAnimationFrame(() =>
    selectors
      .map((selector) => document.querySelector<HTMLElement>(selector))
      .find(Boolean)
      ?.focus(),
  );
}
