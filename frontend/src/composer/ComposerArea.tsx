import { useCurrent } from "../conversation/current";
import { Composer } from "./Composer";
import { Tray } from "./Tray";

export function ComposerArea() {
  const id = useCurrent((s) => (s.error ? "" : s.id));
  return (
    <>
      <Tray />
      {id && <Composer key={id} id={id} />}
    </>
  );
}
