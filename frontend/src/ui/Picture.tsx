import { memo } from "react";
import type { chat } from "../backend";

/** Memoised, because the address is as long as the image. */
export const Picture = memo(({ image, alt, className }: { image: chat.Image; alt: string; className: string }) => (
  <img src={`data:${image.mediaType};base64,${image.data}`} alt={alt} className={className} draggable={false} />
));
