import { useEffect, useState } from "react";
import { useChats } from "../chats/list";
import { sentence } from "../ui/format";

/** Calls load now and whenever a job or a run may have changed, which is announced along with the chats. */
export function useFollowed<T>(load: () => Promise<T>) {
  const [loaded, setLoaded] = useState<{ value?: T; error?: string }>({});
  useEffect(() => {
    let latest = 0;
    function reload() {
      const mine = ++latest;
      load().then(
        (value) => mine === latest && setLoaded({ value }),
        (error) => mine === latest && setLoaded((was) => ({ ...was, error: sentence(error) })),
      );
    }
    reload();
    const stop = useChats.subscribe(reload);
    return () => {
      latest++;
      stop();
    };
  }, [load]);
  return loaded;
}
