import { useEffect, useEffectEvent, useMemo, useRef, useState } from "react";
import { prefer, usePreference } from "../app/preferences";
import { type bridge, type filetree, stream } from "../backend";
import { sentence } from "../ui/format";
import { reread } from "./buffers";
import { type Listings, layOut } from "./rows";
import { useRoots } from "./useRoots";

const none: string[] = [];
const maxRemembered = 300;

/** The open chat's folders as rows. While the pane shows, they and the given file are kept up to date. */
export function useTree(file?: string) {
  const { roots, error: rootsError, reload } = useRoots();
  const [listings, setListings] = useState<Listings>({});
  const [error, setError] = useState<string>();
  const toggled = usePreference("open folders", none);
  const showIgnored = usePreference("ignored files", false);
  const { rows, folders } = useMemo(
    () => layOut(roots, listings, new Set(toggled), showIgnored),
    [roots, listings, toggled, showIgnored],
  );

  const interest: filetree.Interest = { folders, files: file ? [file] : [] };
  const args = useEffectEvent((): bridge.FileWatch => ({ roots, interest }));
  const tell = useRef<(interest: filetree.Interest) => void>(undefined);
  useEffect(() => {
    if (roots.length === 0) return;
    setError(undefined);
    const { send, close } = stream<filetree.Interest, filetree.Change>("files", {
      args: () => args(),
      message: ({ path, listing }) => (listing ? setListings((all) => ({ ...all, [path]: listing })) : reread(path)),
      ended: (reason) => setError(sentence(reason)),
    });
    tell.current = send;
    return close;
  }, [roots]);

  const wanted = JSON.stringify(interest);
  useEffect(() => void tell.current?.(JSON.parse(wanted)), [wanted]);

  return {
    rows,
    error: rootsError ?? error,
    showIgnored,
    refresh: reload,
    collapse: () => prefer("open folders", undefined),
    toggle(path: string) {
      const others = toggled.filter((other) => other !== path);
      prefer("open folders", others.length < toggled.length ? others : [...others, path].slice(-maxRemembered));
    },
  };
}
