import { createRoot } from "react-dom/client";
import { App } from "./app/App";
import { firstScreen } from "./app/launch";
import { followSettings } from "./app/settings";
import { restoreTheme } from "./app/theme";
import { connect } from "./backend";
import { followChats } from "./chats/list";
import { sentence } from "./ui/format";
import { Placeholder } from "./ui/Status";
import "./styles.css";

const root = createRoot(document.getElementById("root") as HTMLElement, {
  onUncaughtError: (error) => fail("Hermes could not draw this page", error),
});

function fail(title: string, error: unknown) {
  root.render(
    <main className="flex h-full">
      <Placeholder title={title}>{sentence(error)}</Placeholder>
    </main>,
  );
}

restoreTheme();
followSettings();
followChats();
connect()
  .then(firstScreen)
  .then(
    () => root.render(<App />),
    (error) => fail("Hermes is not connected", error),
  );
