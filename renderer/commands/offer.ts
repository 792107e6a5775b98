/** What a command would do now, or nothing while it does not apply. */
export type Offer = () => (() => unknown) | undefined | false;
