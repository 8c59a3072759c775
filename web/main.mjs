import "./patience.mjs";
import { startBounds } from "./bounds.mjs";
import { SCHEME_NAMES } from "./core.mjs";
import { byId } from "./dom.mjs";
import { startInspect } from "./inspect.mjs";
import { startMake } from "./make.mjs";
import { startTabs } from "./tabs.mjs";

const SPECS_WITH_SETTINGS = [
  "druuid epoch=2024-01-01",
  "druuid form=base36",
  "druuid form=shifted",
  "instagram form=shortcode",
  "nanoid length=12",
  "typeid prefix=user",
  "ulid form=uuid",
  "ulid prefix=order",
  "uuid5 namespace=dns",
  ...["base57", "base58flickr", "base62", "base64url", "guid"].map((form) => `uuid7 form=${form}`),
];

for (const spec of [...SCHEME_NAMES, ...SPECS_WITH_SETTINGS].sort()) {
  byId("specs").append(new Option(spec));
}
// Some spelling checkers send text to a server, and a phone's corrections would change an id.
for (const field of document.querySelectorAll("input, textarea")) {
  field.setAttribute("spellcheck", "false");
  field.setAttribute("autocapitalize", "off");
  field.setAttribute("autocorrect", "off");
}
document.addEventListener("submit", (event) => event.preventDefault());

startTabs();
startInspect();
startMake();
startBounds();
byId("not-running").remove();
