// All that the rest of the front end knows of the Go program.
export * as Agent from "../../wailsjs/go/bridge/Agent";
export * as Sessions from "../../wailsjs/go/bridge/Sessions";
export * as Settings from "../../wailsjs/go/bridge/Settings";
export type { bridge, chat, command, setup } from "../../wailsjs/go/models";
export { connect, host } from "./host";
export { onChanged, useOnline, watch } from "./socket";
