/** How many files have changed, for the pane's tab. */
export const useChangeCount = () => 0;

/** The chat's branch, for its header. */
export const Branch = () => null;
