/** Something that the user can do from the palette, a menu or a shortcut. */
export interface Action {
  label: string;
  /** Its place in the menu bar and on the sheet of shortcuts. */
  menu: string;
  /** Such as "Mod+Shift+E", where Mod is Cmd on macOS and Ctrl elsewhere. */
  keys?: string;
  run(): unknown;
}
