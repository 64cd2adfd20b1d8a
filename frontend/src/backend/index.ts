// All that the rest of the front end knows of the Go program.
export * as Agent from "../../wailsjs/go/bridge/Agent";
export * as Artifacts from "../../wailsjs/go/bridge/Artifacts";
export * as Files from "../../wailsjs/go/bridge/Files";
export * as MCP from "../../wailsjs/go/bridge/MCP";
export * as Memory from "../../wailsjs/go/bridge/Memory";
export * as Preview from "../../wailsjs/go/bridge/Preview";
export * as Projects from "../../wailsjs/go/bridge/Projects";
export * as Review from "../../wailsjs/go/bridge/Review";
export * as Sessions from "../../wailsjs/go/bridge/Sessions";
export * as Settings from "../../wailsjs/go/bridge/Settings";
export * as Skills from "../../wailsjs/go/bridge/Skills";
export * as Terminal from "../../wailsjs/go/bridge/Terminal";
export * as Tours from "../../wailsjs/go/bridge/Tours";
export * as Voice from "../../wailsjs/go/bridge/Voice";
export * as Window from "../../wailsjs/go/bridge/Window";
export type * from "../../wailsjs/go/models";
export { callsNeedSocket, connect, host, toFile } from "./host";
export { onChanged, sendInput, stream, useOnline, view, watch } from "./socket";
