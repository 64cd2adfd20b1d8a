import { Eye, Globe, House, ImagePlus, MessagesSquare, Search } from "lucide-react";
import type { Args, Phrase } from "./describe";

/** A data URL is the image itself, and no name for it. */
const named = (source: unknown) => (typeof source === "string" && !source.startsWith("data:") ? source : "");

const joined = (parts: unknown[], between: string) => parts.filter((part) => typeof part === "string").join(between);

/** The tools for the web, for images, for Home Assistant and for Discord. */
export const webPhrases: Record<string, (args: Args, path: (value: unknown) => string) => Phrase> = {
  web_search: (a) => ({
    icon: Search,
    verbs: ["Searching the web for", "Searched the web for", "search the web for"],
    subject: a.query,
  }),
  web_extract: (a) => ({ icon: Globe, verbs: ["Reading", "Read", "read"], subject: joined([a.urls].flat(), ", ") }),
  vision_analyze: (a, path) => ({
    icon: Eye,
    verbs: ["Looking at the image", "Looked at the image", "look at the image"],
    subject: path(named(a.image_url)),
  }),
  image_generate: (a) => ({
    icon: ImagePlus,
    verbs: a.image_url
      ? ["Editing an image", "Edited an image", "edit an image"]
      : ["Making an image", "Made an image", "make an image"],
    subject: a.prompt,
  }),
  ha_list_entities: (a) => ({
    icon: House,
    verbs: ["Listing devices", "Listed devices", "list devices"],
    subject: joined([a.domain, a.area], " in "),
  }),
  ha_get_state: (a) => ({ icon: House, verbs: ["Checking", "Checked", "check"], subject: a.entity_id }),
  ha_list_services: (a) => ({
    icon: House,
    verbs: ["Listing services", "Listed services", "list services"],
    subject: a.domain,
  }),
  ha_call_service: (a) => ({
    icon: House,
    verbs: ["Calling", "Called", "call"],
    subject: joined([joined([a.domain, a.service], "."), a.entity_id], " on "),
  }),
  discord: (a) => ({
    icon: MessagesSquare,
    verbs: ["Using Discord to", "Used Discord to", "use Discord to"],
    subject: joined([a.action], "").replaceAll("_", " "),
  }),
  discord_admin: (a) => ({
    icon: MessagesSquare,
    verbs: ["Managing Discord:", "Managed Discord:", "manage Discord:"],
    subject: joined([a.action], "").replaceAll("_", " "),
  }),
};
