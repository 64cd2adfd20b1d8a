import { create } from "zustand";
import { sendInput } from "../backend";

export interface Picture {
  tab: number;
  bitmap: ImageBitmap;
  /** In points. The bitmap has more pixels on a dense screen. */
  width: number;
  /** Points per CSS pixel: below 1 when a phone shows a page that was made for a desktop. */
  pageScale: number;
}

/** The latest frame. It is kept, since a still page sends no other. */
export const usePicture = create<{ picture?: Picture }>(() => ({}));

let received = 0;
let shown = 0;

/** Takes a frame as encodeFrame makes it in Go. */
export async function receivePicture(frame: ArrayBuffer) {
  const number = ++received;
  const header = new DataView(frame);
  try {
    const bitmap = await createImageBitmap(new Blob([new Uint8Array(frame, 12)], { type: "image/jpeg" }));
    if (number < shown) return bitmap.close(); // a later one was decoded sooner
    shown = number;
    const before = usePicture.getState().picture;
    usePicture.setState({
      picture: { bitmap, tab: header.getFloat32(0), width: header.getFloat32(4), pageScale: header.getFloat32(8) },
    });
    before?.bitmap.close();
  } finally {
    sendInput({ drawn: true });
  }
}
