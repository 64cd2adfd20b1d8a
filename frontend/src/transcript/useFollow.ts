import { useCallback, useEffect, useRef, useState } from "react";

/** How near the end, in pixels, counts as being there. */
const slack = 24;

/** Keeps a growing scroller at its end until the user scrolls up or unfolds something. */
export function useFollow(scroller: HTMLElement | null) {
  const following = useRef(true);
  // Rows that come at the top can put the list at its end for a moment, which must not pass for the user's coming back.
  const upward = useRef(false);
  const [away, setAway] = useState(false);

  /** To be called whenever the content's height changes. */
  const settle = useCallback(() => {
    if (!scroller) return;
    if (following.current) scroller.scrollTop = scroller.scrollHeight;
    else following.current = !upward.current && scroller.scrollHeight - scroller.scrollTop - scroller.clientHeight < 1;
    setAway(!following.current && scroller.scrollHeight - scroller.scrollTop - scroller.clientHeight > slack);
  }, [scroller]);

  const follow = useCallback(() => {
    following.current = true;
    upward.current = false;
    settle();
  }, [settle]);

  // The list moves its own scroll position as it measures rows, so only the user's input may end the following.
  const leave = useCallback(() => {
    following.current = false;
  }, []);

  useEffect(() => {
    if (!scroller) return;
    const done = new AbortController();
    const options = { signal: done.signal, passive: true };
    let held = false;
    let top = scroller.scrollTop;
    // A passive listener may hear of the wheel only after the move, which can be all the way to the top.
    function onWheel({ deltaY }: WheelEvent) {
      if (deltaY > 0) upward.current = false;
      if (deltaY >= 0 || !scroller || scroller.scrollHeight <= scroller.clientHeight) return;
      upward.current = true;
      leave();
      setAway(scroller.scrollHeight - scroller.scrollTop - scroller.clientHeight > slack);
    }
    scroller.addEventListener("wheel", onWheel, options);
    scroller.addEventListener("touchmove", leave, options);
    scroller.addEventListener(
      "keydown",
      ({ key }) => {
        upward.current = ["ArrowUp", "PageUp", "Home"].includes(key) && scroller.scrollTop > 0;
        if (upward.current || key === "Tab") leave();
      },
      options,
    );
    scroller.addEventListener(
      "click",
      (event) => (event.target as Element).closest("[aria-expanded]") && leave(),
      options,
    );
    for (const type of ["pointerdown", "pointerup"]) {
      addEventListener(
        type,
        () => {
          held = type === "pointerdown";
          upward.current = false;
        },
        options,
      );
    }
    scroller.addEventListener(
      "scroll",
      () => {
        const moved = scroller.scrollTop - top;
        top = scroller.scrollTop;
        const gap = scroller.scrollHeight - top - scroller.clientHeight;
        if (moved < 0 && held && gap > 1) leave();
        if (moved > 0 && gap < slack && !upward.current) following.current = true;
        setAway(!following.current && gap > slack);
      },
      options,
    );
    const resizes = new ResizeObserver(settle);
    resizes.observe(scroller);
    return () => {
      done.abort();
      resizes.disconnect();
    };
  }, [scroller, settle, leave]);

  return { away, settle, follow, leave };
}
