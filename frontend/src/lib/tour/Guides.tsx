/** The welcome tour's offer and the window's own tips. */
export const Guides = () => null;
