// All that the rest of the front end knows of the Go program.
export * as Agent from "../../wailsjs/go/bridge/Agent";
export * as Preview from "../../wailsjs/go/bridge/Preview";
export * as Sessions from "../../wailsjs/go/bridge/Sessions";
export * as Settings from "../../wailsjs/go/bridge/Settings";
export type { bridge, browser, chat, command, preview, setup } from "../../wailsjs/go/models";
export { connect, host } from "./host";
export { onChanged, sendInput, useOnline, view, watch } from "./socket";
