/** Focuses the first of these that the page has. */
export function focusFirst(...selectors: string[]): void {
  selectors
    .map((selector) => document.querySelector<HTMLElement>(selector))
    .find(Boolean)
    ?.focus();
}

/** The same, once the page has been drawn. */
export function focusSoon(...selectors: string[]): void {
  requestAnimationFrame(() => focusFirst(...selectors));
}
