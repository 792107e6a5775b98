import "@fontsource-variable/inter/wght.css";
import "@fontsource-variable/jetbrains-mono/wght.css";
import "./ui/theme.css";
import "./ui/controls.css";
import "./ui/tabs.css";
import "./ui/messages.css";
import "./ui/virtual.css";
import "./ui/dialog.css";
import "./ui/menu.css";
import "./ui/toasts.css";
import "./ui/code.css";
import { createRoot } from "react-dom/client";
import { App } from "./app/app.tsx";
import { listenToDesktop } from "./app/listen.ts";
import { Boundary } from "./ui/boundary.tsx";

listenToDesktop();
createRoot(document.getElementById("root") as HTMLElement).render(
  <Boundary>
    <App />
  </Boundary>,
);
// Otherwise the first rows are laid out twice, once in a fallback font.
void document.fonts.load('1em "JetBrains Mono Variable"');
